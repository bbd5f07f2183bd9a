-- Fold out solutions and asides where they stand, and gather the solutions.
--
-- The site is rendered page by page, so each page leaves its solutions in a file for the
-- appendix. The PDF is one document, and its solutions move to the appendix in memory.

local on_site = quarto.doc.is_format("html")
local root = quarto.project.directory
local folder = root .. "/generated/solutions"
local solutions = pandoc.Blocks({})
local unannounced_chapter

local function html(text)
  return pandoc.RawBlock("html", text)
end

local function reference(id)
  return pandoc.Cite({ pandoc.Str("@" .. id) }, { pandoc.Citation(id, "AuthorInText") })
end

local function exercise(div)
  local solution
  div = div:walk({
    Div = function(inner)
      if inner.classes:includes("solution") then
        solution = inner.content
        local opening = html('<details class="answer"><summary>Solution</summary>')
        return on_site and { opening, pandoc.Div(solution), html("</details>") } or {}
      end
    end,
  })
  if div.classes:includes("coding") then
    div.content[1].content:insert(1, pandoc.Space())
    div.content[1].content:insert(1, pandoc.Emph("With code."))
  end
  if not solution then
    quarto.log.error(quarto.doc.input_file .. ": " .. div.identifier .. " has no ::: {.solution}")
    os.exit(1)
  end
  if unannounced_chapter then
    local id = "solutions-from-" .. div.identifier
    solutions:insert(pandoc.Header(2, unannounced_chapter, pandoc.Attr(id, { "unnumbered" })))
    unannounced_chapter = nil
  end
  local heading = pandoc.Para({ pandoc.Strong({ reference(div.identifier) }) })
  if not on_site then
    heading.content:insert(1, pandoc.RawInline("typst", "#solution-label["))
    heading.content:insert(pandoc.RawInline("typst", "]"))
  end
  solutions:insert(pandoc.Div(pandoc.Blocks({ heading }) .. solution, { class = "gathered" }))
  return div, false
end

-- What few readers need is folded on the site, and printed in full.
local function more(div)
  local title, body = div.attributes.title, pandoc.Div(div.content)
  if on_site then
    return { html(('<details class="more"><summary>%s</summary>'):format(title)), body, html("</details>") }
  end
  return { pandoc.RawBlock("typst", ('#rubric("%s")'):format(title)), body }
end

-- The site's index is filled in after the render, by ensembles/publishing/finishing/provenance.py.
local function printed_index()
  local records = pandoc.pipe("python", { "-m", "tools.rendering.printed_index" }, "")
  return pandoc.RawBlock("typst", ("#index-of-numbers(json(bytes(%s)))"):format(records))
end

local function record_of(page)
  return folder .. "/" .. pandoc.path.filename(page) .. ".json"
end

local function gathered(pages)
  local blocks = pandoc.Blocks({})
  for _, page in ipairs(pages) do
    local record = page.file and io.open(record_of(pandoc.utils.stringify(page.file)))
    if record then
      blocks:extend(pandoc.read(record:read("a"), "json").blocks)
      record:close()
    end
  end
  return blocks
end

function Pandoc(doc)
  doc = doc:walk({
    traverse = "topdown",
    Span = function(span)
      if span.classes:includes("chapter-title") then
        unannounced_chapter = span.content
      end
    end,
    Header = function(header)
      if header.level == 1 then
        unannounced_chapter = header.content
      end
    end,
    Div = function(div)
      if div.identifier:match("^exr%-") then
        return exercise(div)
      elseif div.classes:includes("more") then
        return more(div)
      elseif div.identifier == "all-solutions" then
        return on_site and gathered(doc.meta.book.render) or solutions, false
      elseif div.identifier == "all-numbers" and not on_site then
        return printed_index()
      end
    end,
  })
  if on_site then
    pandoc.system.make_directory(folder, true)
    pandoc.system.write_file(record_of(quarto.doc.input_file), pandoc.write(pandoc.Pandoc(solutions), "json"))
  end
  return doc
end
