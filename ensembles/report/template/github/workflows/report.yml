# Check that the published numbers still reproduce, and that the site still builds.
name: Report

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "PYTHON_VERSION"
      # Unless the table is committed, fetch it into data/ here.
      - run: pip install -r requirements.txt
      - run: ensembles check --markdown "$GITHUB_STEP_SUMMARY"
      - run: ensembles render
