-- Expand the book's macros in mathematics, so that the site and the PDF need know none of them.

local macros = {
  E = "\\mathbb{E}",
  Var = "\\operatorname{Var}",
  Cov = "\\operatorname{Cov}",
  Corr = "\\operatorname{Corr}",
  MSE = "\\operatorname{MSE}",
  ind = "\\mathbf{1}",
  given = "", -- marks a typed number for the checks; its argument stays
}

function Math(formula)
  if not quarto.doc.is_format("html") then
    formula.text = formula.text:gsub("\\traced%b{}", "") -- a number's key, for its pop-over
  end
  formula.text = formula.text:gsub("\\(%a+)", macros)
  return formula
end
