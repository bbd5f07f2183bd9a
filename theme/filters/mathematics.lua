-- Leave the site's formulas as marked TeX, for tools/rendering/mathematics.py to typeset after the render.

local escapes = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;" }

local SHORT = 24 -- characters of TeX that fit any line, and so are never broken

local function marked(formula)
  local kind = formula.mathtype == "DisplayMath" and "display" or "inline"
  local short = kind == "inline" and #formula.text:gsub("\\traced%b{}", "") <= SHORT and " short" or ""
  local tex = formula.text:gsub("[&<>]", escapes)
  return pandoc.RawInline("html", ('<span class="tex %s%s">%s</span>'):format(kind, short, tex))
end

local function is_word(inline)
  return inline ~= nil and inline.t == "Str"
end

-- A browser would break the line between a formula and the bracket or comma that touches it.
function Inlines(inlines)
  local result, found, at = pandoc.Inlines({}), false, 1
  while at <= #inlines do
    local inline = inlines[at]
    if inline.t == "Math" then
      found = true
      local together = pandoc.Inlines({ marked(inline) })
      if inline.mathtype == "InlineMath" then
        if is_word(result[#result]) then
          together:insert(1, result:remove())
        end
        if is_word(inlines[at + 1]) then
          at = at + 1
          together:insert(inlines[at])
        end
      end
      inline = #together > 1 and pandoc.Span(together, { class = "unbroken" }) or together[1]
    end
    result:insert(inline)
    at = at + 1
  end
  return found and result or nil
end
