# The profile of `make pdf`. It stands apart so that a plain render makes only the site.
format:
  typst:
    template-partials: [theme/print/typst-show.typ]
    font-paths: [.venv/share/book/print]
    citeproc: true
    filters:
      - at: post-ast
        path: theme/filters/print-mathematics.lua
      - at: post-ast
        path: theme/filters/print-reference.lua
