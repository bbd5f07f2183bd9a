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
  [/\bnodesize\b|min samples leaf|node size/, "size leaf"],
  [/hyperparameter|\btun(e|ing)\b/, "choosing settings"],
  [/(im|un)balanc|minority/, "rare class"],
  [/\bmissing\b|\bnans?\b|\bimput/, "gaps"],
  [/cardinality|categorical|\bdumm/, "levels category"],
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

export function searcher(passages) {
  const index = new MiniSearch({
    fields: ["title", "chapter", "text"],
    tokenize: (text) => tidied(text).split(" "),
    processTerm: termOf,
  });
  index.addAll(passages.map((passage, id) => ({ id, ...passage })));
  const known = (term) => index.search(term, { tokenize: (one) => [one], processTerm: (one) => one }).length > 0;
  // The explanation comes before its summary, its exercises and the appendices.
  const weights = passages.map(({ href }) => (/#(summary|exercises|fold-out)|^appendices\/(?!questions)/.test(href) ? 0.55 : 1));

  return (question) => {
    const words = tidied(question);
    const others = GLOSSARY.filter(([pattern]) => pattern.test(words)).map(([, ours]) => ours);
    const hits = index.search([words, ...others].join(" "), {
      boost: { title: 2.5, chapter: 1.2 },
      boostDocument: (id) => weights[id],
      // Only a word that the book lacks is taken for unfinished or mistyped.
      prefix: (term) => term.length > 2 && !known(term),
      fuzzy: (term) => term.length > 3 && !known(term) && (term.length > 7 ? 2 : 1),
    });
    return hits.map(({ id, terms }) => ({ ...passages[id], terms: new Set(terms) }));
  };
}
