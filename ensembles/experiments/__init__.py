"""The book's experiments, one folder a chapter and one module a question.

Each module has `CHAPTER`, the page that presents it, and `run(seed=0)`, which returns a frozen
`Result`. What several need is in `_shared`, and what the book printed of them is in `published`.
"""

from pathlib import Path

from ensembles.ledger.project import Project

BOOK = Project.load(Path(__file__).parent)
