// How a question and the book's text are reduced to the same terms, and ranked.
import MiniSearch from "./minisearch.js";
import { stemmer } from "./stemmer.js";

// Names that must stay in one piece.
const PHRASES = [
  [/\bout of bag\b/g, "oob"],
  [/\bleave one out\b/g, "loo"],
  [/\bcross validat\w+/g, "cv"],
];

// What readers call things, and what the book does. A query keeps its own words too.
const GLOSSARY = [
  [/\bmdi\b|mean decrease (in )?(impurity|gini)|gini importance|feature importances/, "impurity importance"],
  [/\bmda\b|mean decrease (in )?accuracy/, "permutation importance"],
  [/\bloco\b/, "drop column"],
  [/\b(tree ?)?shap\b|\bsage\b/, "shapley"],
  [/\bpdps?\b/, "partial dependence"],
  [/\bice\b/, "individual curves"],
  [/\bale\b/, "accumulated effects"],
  [/\brfe\b/, "recursive elimination"],
  [/\brf\b/, "random forest"],
  [/\bknn\b/, "nearest neighbours"],
  [/\bmtry\b|max features/, "number candidates"],
  [/\bntrees?\b|n estimators|how many trees/, "number trees"],
  [/\bnodesize\b|min samples leaf|node size/, "size of a leaf"],
  [/hyperparameter|\btun(e|ing)\b/, "choosing settings"],
  [/(im|un)balanc|minority/, "rare class"],
  [/\bmissing\b|\bnans?\b|\bimput/, "gaps"],
  [/categorical|\bdumm/, "levels category"],
  [/cardinality/, "many values, many levels"],
  [/leakage/, "leak"],
  [/\bwhich\b.*\b(measure|method|importance)/, "guide"],
  [/collinear/, "correlated"],
  [/\bvariables?\b|\bpredictors\b/, "feature"],
  [/repeated measure|longitudinal|panel data|grouped data/, "related rows clusters"],
  [/time series/, "time related rows"],
  [/confidence interval/, "standard error uncertainty"],
  [/p value|significan/, "test"],
  [/extremely random/, "extra trees"],
];

const SKIPPED = new Set(
  `a an and are as at be by can do does for from how i in is it its me my of on or should so than that the this to use
  versus vs was we what when which why will with you your`.split(/\s+/),
);

function tidied(text) {
  const plain = text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ");
  return PHRASES.reduce((words, [phrase, name]) => words.replace(phrase, name), plain);
}

// Stemming knows only American spellings.
export function termOf(word) {
  const american = word.replace(/(?<=\w{3})our/, "or").replace(/(?<=\w{3})is(?=e|ing|ation)/, "iz");
  return SKIPPED.has(word) ? null : stemmer(american);
}

const termsOf = (text) => tidied(text).split(" ").map(termOf).filter(Boolean);

// An explanation comes before its summary, its exercises and the appendices, unless a name in code is asked for.
function weightOf({ href, title }, question) {
  if (href.includes("#api-") && title === question.trim()) return 3;
  if (/^appendices\/(library|bibliography|reproduction)/.test(href)) return 0.25;
  return /#(summary|exercises|fold-out)|^appendices\/(?!questions)/.test(href) ? 0.55 : 1;
}

export function searcher(passages) {
  const index = new MiniSearch({
    fields: ["title", "label", "chapter", "text"],
    tokenize: (text) => tidied(text).split(" "),
    processTerm: termOf,
  });
  // A title may be a riddle, but a section's label names its subject: sec-partial-dependence.
  index.addAll(passages.map((passage, id) => ({ id, label: passage.href.split("#sec-")[1], ...passage })));
  const known = (term) => index.search(term, { tokenize: (one) => [one], processTerm: (one) => one }).length > 0;
  const runs = passages.map(({ title, text }) => ` ${termsOf(`${title} ${text}`).join(" ")} `);

  return (question) => {
    const words = tidied(question);
    const others = GLOSSARY.filter(([pattern]) => pattern.test(words)).map(([, ours]) => ours);
    const hits = index.search([words, ...others].join(" "), {
      boost: { title: 2, label: 2, chapter: 1 },
      boostDocument: (id) => weightOf(passages[id], question),
      // Only a word that the book lacks is taken for unfinished or mistyped.
      prefix: (term) => term.length > 2 && !known(term),
      fuzzy: (term) => term.length > 3 && !known(term) && (term.length > 7 ? 2 : 1),
    });
    // Words that stand together in the question count for more where they stand together in the text.
    const pairs = [words, ...others].map(termsOf).flatMap((asked) => asked.slice(1).map((term, i) => ` ${asked[i]} ${term} `));
    for (const hit of hits) hit.score *= 1.6 ** pairs.filter((pair) => runs[hit.id].includes(pair)).length;
    hits.sort((a, b) => b.score - a.score);
    return hits.map(({ id, terms }) => ({ ...passages[id], terms: new Set(terms) }));
  };
}
