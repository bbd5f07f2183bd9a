// Typeset a JSON list of [TeX, is displayed] from standard input with the KaTeX named on the command line.
const katex = require(process.argv[2]);
const formulas = JSON.parse(require("fs").readFileSync(0, "utf8"));
const strict = (code) => (["newLineInDisplayMode", "htmlExtension"].includes(code) ? "ignore" : "error");
const trust = ({ command }) => command === "\\htmlData";

const typeset = ([tex, displayMode]) => {
  try {
    return { html: katex.renderToString(tex, { displayMode, strict, trust }) };
  } catch (error) {
    return { error: error.message };
  }
};
console.log(JSON.stringify(formulas.map(typeset)));
