"""Find a project's experiments and run them."""

import importlib
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ensembles.ledger.entries import Record, entries_of
from ensembles.ledger.errors import LedgerError
from ensembles.ledger.project import Project
from ensembles.ledger.result import Result
from ensembles.ledger.scope import wider_designs

PUBLISHED_SEED = 0


def experiment_files(project: Project) -> dict[str, Path]:
    """Find each experiment's file, in the order of their names, without importing any."""
    files: dict[str, Path] = {}
    for path in sorted(project.experiments.rglob("*.py"), key=lambda path: (path.stem, path)):
        if any(part[0] in "_." for part in path.relative_to(project.experiments).parts):
            continue
        if path.stem in files:
            raise LedgerError(
                f"Two experiments are called {path.stem}: {files[path.stem]} and {path}. "
                "Rename one, or start its name with an underscore if it is shared code."
            )
        files[path.stem] = path
    return files


def select(project: Project, requested: list[str]) -> list[str]:
    """Return the `requested` experiments, or all of them if none is named."""
    known = list(experiment_files(project))
    if not known:
        raise LedgerError(f"{project.experiments} holds no experiment.")
    if unknown := [name for name in requested if name not in known]:
        raise LedgerError(
            f"Unknown experiment: {', '.join(unknown)}. The known ones are: {', '.join(known)}."
        )
    if not requested and (stale := sorted(set(project.published_names()).difference(known))):
        raise LedgerError(f"{project.path_of(stale[0])} has no experiment. Delete or rename it.")
    return list(dict.fromkeys(requested)) or known


@dataclass(frozen=True)
class Outcome:
    """One run of an experiment: its result, and the record that the ledger would keep of it."""

    result: Result
    record: Record


def load_experiment(project: Project, name: str) -> Any:
    """Import the module of the experiment `name`."""
    (name,) = select(project, [name])
    path = experiment_files(project)[name]
    base = _import_base(project.experiments)
    if str(base) not in sys.path:
        sys.path.insert(0, str(base))
    try:
        package = importlib.import_module(_dotted(project.experiments, base))
        # Another package of that name would supply other code than the project's own.
        if project.experiments not in [Path(p).resolve() for p in getattr(package, "__path__", ())]:
            raise LedgerError(
                f"Python finds {package!r} in place of {project.experiments}. "
                "Rename the folder, or use an environment without the other."
            )
        module = importlib.import_module(_dotted(path.with_suffix(""), base))
    except ModuleNotFoundError as error:
        advice = f" Install {project.requires}." if project.requires else ""
        raise LedgerError(f"The experiment {name} needs {error.name}.{advice}") from error
    if not hasattr(module, "CHAPTER") or not hasattr(module, "run"):
        raise LedgerError(
            f"{module.__file__} needs CHAPTER and run(seed). "
            "If it is shared code, start its name with an underscore."
        )
    return module


def run_experiment(
    project: Project, name: str, seed: int = PUBLISHED_SEED, design: str | None = None
) -> Outcome:
    """Run the experiment `name`, as published or in one of its wider designs."""
    module = load_experiment(project, name)
    result = module.run(seed, **({} if design is None else wider_designs(module)[design]))
    if not isinstance(result, Result) or type(result).__module__ != module.__name__:
        raise LedgerError(f"{name}.run must return a subclass of Result defined in that module.")
    record = Record(module.CHAPTER, entries_of(result))
    if record.general_claims() and not wider_designs(module):
        raise LedgerError(f"{name} makes a general claim, so it needs WIDER designs to try it on.")
    return Outcome(result, record)


def _import_base(folder: Path) -> Path:
    """Return the folder from which `folder` is imported: the first above it that is no package."""
    return next(base for base in folder.parents if not (base / "__init__.py").exists())


def _dotted(path: Path, base: Path) -> str:
    parts = path.relative_to(base).parts
    if any("." in part for part in parts):
        raise LedgerError(f"Python cannot import {path}: take the full stop out of its name.")
    return ".".join(parts)
