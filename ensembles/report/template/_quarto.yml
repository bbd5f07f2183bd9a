project:
  type: website
  output-dir: _site
  execute-dir: project
  render: [index.qmd, numbers.qmd]
  post-render: python -m ensembles.publishing.finishing

quarto-required: ">=1.9"
lang: en-GB
tbl-colwidths: false

website:
  search: false
  navbar:
    title: false
    collapse: false
    left:
      - text: Report
        href: index.qmd
      - text: Its numbers
        href: numbers.qmd

# Nothing is frozen or cached: every render computes the numbers again.
execute:
  echo: false
  output: asis
  freeze: false
  daemon: false

format:
  html:
    theme:
      light: [theme/site.scss, theme/numbers.scss, theme/report.scss, theme/light.scss]
      dark: [theme/site.scss, theme/numbers.scss, theme/report.scss, theme/dark.scss]
    respect-user-color-scheme: true
    include-in-header:
      - theme/head.html
      - text: <link rel="index" href="/numbers.html">
    html-math-method: mathml # the others call outside hosts
    toc: true
    toc-title: On this page
    toc-depth: 2
    callout-icon: false
    grid:
      body-width: 750px
