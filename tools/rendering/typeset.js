// Typeset a JSON list of [TeX, is displayed] from standard input with the KaTeX named on the command line.
const katex = require(process.argv[2]);
const formulas = JSON.parse(require("fs").readFileSync(0, "utf8"));
const strict = (code) => (code === "newLineInDisplayMode" ? "ignore" : "error");

const typeset = ([tex, displayMode]) => {
  try {
    return { html: katex.renderToString(tex, { displayMode, strict }) };
  } catch (error) {
    return { error: error.message };
  }
};
console.log(JSON.stringify(formulas.map(typeset)));
