"""Each chapter's experiments have a folder, and share code only through `_shared`."""

import ast
from importlib.util import resolve_name

from ensembles.experiments import BOOK
from ensembles.ledger.catalogue import experiment_files
from tools.paths import ROOT

FILES = experiment_files(BOOK)


def dotted(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), dotted(path.parent))
            yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


def test_nothing_among_the_experiments_imports_an_experiment():
    experiments = set(map(dotted, FILES.values()))
    found = [
        f"{dotted(path)} imports {name}"
        for path in BOOK.experiments.rglob("*.py")
        for name in experiments.intersection(imported_by(path))
    ]
    assert found == []


def test_folders_and_chapters_pair_off():
    pairs = {(path.parent, BOOK.read(name).chapter) for name, path in FILES.items()}
    folders, chapters = map(set, zip(*pairs, strict=True))
    assert len(folders) == len(chapters) == len(pairs)
    assert {folder.parent for folder in folders} == {BOOK.experiments}
