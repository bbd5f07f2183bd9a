project:
  type: book
  output-dir: _book
  execute-dir: project
  post-render: python -m tools.rendering.post_render

book:
  title: Bagging, Forests and Importance
  subtitle: Why averaging trees works, and when to believe feature importance
  output-file: bagging-forests-and-importance
  search: false # theme/assets/search.js takes its place
  page-navigation: true
  chapters:
    - index.qmd
    - part: Averaging trees
      chapters:
        - chapters/01-one-tree.qmd
        - chapters/02-averaging.qmd
        - chapters/03-bagging.qmd
        - chapters/04-out-of-bag.qmd
    - part: Forests
      chapters:
        - chapters/05-random-forests.qmd
        - chapters/06-neighbours.qmd
    - part: Feature importance
      chapters:
        - chapters/07-measuring-importance.qmd
        - chapters/08-importance-by-hand.qmd
        - chapters/09-misleading-importance.qmd
        - chapters/10-importance-limits.qmd
    - part: Importance to trust
      chapters:
        - chapters/11-remedies.qmd
        - chapters/12-which-measure.qmd
        - chapters/13-selecting-features.qmd
    - part: What the forest learnt
      chapters:
        - chapters/14-effects.qmd
        - chapters/15-shapley.qmd
    - part: In practice
      chapters:
        - chapters/16-how-sure.qmd
        - chapters/17-awkward-tables.qmd
        - chapters/18-real-problem.qmd
  appendices:
    - appendices/questions.qmd
    - appendices/proofs.qmd
    - appendices/solutions.qmd
    - appendices/notation.qmd
    - appendices/library.qmd
    - appendices/reproduction.qmd
    - appendices/numbers.qmd
    - appendices/bibliography.qmd

lang: en-GB
bibliography: references.bib
# Each page letters the years of its own citations, so works that share one must be on every page.
nocite: "@breiman1996, @breiman1996oob, @strobl2007, @strobl2007gini"
number-depth: 2
tbl-colwidths: false

quarto-required: ">=1.9"
engines:
  - path: tools/running/engine.js

filters:
  - at: pre-ast
    path: theme/filters/notation.lua
  - at: pre-ast
    path: theme/filters/fold-outs.lua

format:
  html:
    theme:
      light:
        - ensembles/publishing/theme/site.scss
        - ensembles/publishing/theme/numbers.scss
        - theme/book.scss
        - theme/explorable.scss
        - theme/landing.scss
        - ensembles/publishing/theme/light.scss
      dark:
        - ensembles/publishing/theme/site.scss
        - ensembles/publishing/theme/numbers.scss
        - theme/book.scss
        - theme/explorable.scss
        - theme/landing.scss
        - ensembles/publishing/theme/dark.scss
    respect-user-color-scheme: true
    include-in-header: [ensembles/publishing/theme/head.html, theme/head.html]
    html-math-method: katex
    toc-title: On this page
    toc-depth: 2
    code-copy: true
    callout-icon: false
    grid:
      sidebar-width: 280px
      body-width: 750px
      margin-width: 230px
    filters:
      - at: post-render
        path: theme/filters/mathematics.lua
