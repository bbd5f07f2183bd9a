// A Quarto engine for the book's Python. Jupyter would run the pages one after another; this starts
// them all at once, and hands each to Quarto when it asks.

const SET_UP =
  "The book's Python environment is not active. Run `make book`, or run `make setup` once and then " +
  "`. .venv/bin/activate` before `quarto render`.";

let quarto, runner;

// Quarto searches the whole project for stray notebooks, and no setting keeps it out of a folder.
// In the environments that takes longer than rendering a page.
const readDirSync = Deno.readDirSync;
Deno.readDirSync = (folder) => [...readDirSync(folder)].filter(({ name }) => !/^\.(venv.*|git)$/.test(name)).values();

async function* answers(stream) {
  let unread = "";
  for await (const chunk of stream.pipeThrough(new TextDecoderStream())) {
    const lines = (unread + chunk).split("\n");
    unread = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// The process stops when its standard input closes, as it does when Quarto exits.
function start(folder, pages) {
  const python = Deno.env.get("ENSEMBLES_PYTHON"); // set by the `quarto` in .venv
  if (!python) throw stop(SET_UP);
  const options = { args: ["-m", "tools.running", ...pages], cwd: folder, stdin: "piped", stdout: "piped" };
  const process = new Deno.Command(python, options).spawn();
  const state = { process, finished: new Map(), isWhole: !pages.length, isOver: false, wake() {} };
  (async () => {
    for await (const answer of answers(process.stdout)) {
      state.finished.set(answer.page, answer);
      state.wake();
    }
    await process.stdin.close();
    state.isOver = true;
    state.wake();
  })();
  return state;
}

function stop(message) {
  return Object.assign(new Error(message), { stack: "" });
}

async function execute({ target, projectDir }) {
  const page = Deno.realPathSync(target.source).slice(Deno.realPathSync(projectDir).length + 1);
  const isWhole = Deno.args[0] === "render" && !Deno.args.some((word) => word.endsWith(".qmd"));
  if (!runner?.isWhole) runner = start(projectDir, isWhole ? [] : [page]);
  while (!runner.finished.has(page) && !runner.isOver) await new Promise((wake) => (runner.wake = wake));
  const { markdown, error } = runner.finished.get(page) ?? { error: "Python stopped before it had run this page." };
  if (error) throw stop(`${page}\n${error}`);
  return { engine: "book", markdown, supporting: [], filters: [] };
}

export default {
  name: "book",
  init: (api) => (quarto = api),
  defaultExt: ".qmd",
  defaultYaml: () => [],
  defaultContent: () => [],
  validExtensions: () => [],
  claimsFile: () => false,
  claimsLanguage: (language) => language === "python" && 2, // Jupyter's claim is 1
  canFreeze: false,
  generatesFigures: false,
  launch: () => ({
    name: "book",
    canFreeze: false,
    markdownForFile: async (file) => quarto.mappedString.fromFile(file),
    target: async (file, _quiet, markdown = quarto.mappedString.fromFile(file)) => ({
      source: file,
      input: file,
      markdown,
      metadata: quarto.markdownRegex.extractYaml(markdown.value),
    }),
    partitionedMarkdown: async (file) => quarto.markdownRegex.partition(Deno.readTextFileSync(file)),
    execute,
    dependencies: async () => ({ includes: {} }),
    postprocess: async () => {},
  }),
};
