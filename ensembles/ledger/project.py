"""A project's `ensembles.toml`, and the records that it points to."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ensembles.ledger import source_values, store
from ensembles.ledger.entries import Record
from ensembles.ledger.errors import LedgerError

FILE_NAME = "ensembles.toml"
_REQUIRED, _OPTIONAL = ("experiments", "published"), ("sources", "requires", "slowest")


@dataclass(frozen=True)
class Project:
    """Where a project keeps its experiments and what it published of them.

    Attributes
    ----------
    root : Path
        The folder of its `ensembles.toml`.
    experiments : Path
        The folder of its experiments, which may stand in subfolders.
    published : Path
        The folder of its ledger files, one for each experiment.
    sources : Path, optional
        The folder of the values that others printed, which its own must agree with.
    requires : str, optional
        What to install when an experiment cannot import a package.
    slowest : str, optional
        The experiment to start first, so that the other cores are not left waiting for it.
    """

    root: Path
    experiments: Path
    published: Path
    sources: Path | None = None
    requires: str | None = None
    slowest: str | None = None

    @classmethod
    def find(cls, folder: Path) -> Self | None:
        """Return the nearest project that `folder` lies in, if there is one."""
        roots = (root for root in (folder, *folder.parents) if (root / FILE_NAME).exists())
        return next(map(cls.load, roots), None)

    @classmethod
    def load(cls, root: Path) -> Self:
        """Read the `ensembles.toml` in the folder `root`."""
        root = root.resolve()
        path = root / FILE_NAME
        settings = _settings(path)
        requires, slowest = (settings.pop(key, None) for key in ("requires", "slowest"))
        folders = {key: (root / value).resolve() for key, value in settings.items()}
        for key, folder in folders.items():
            # The first `accept` makes the folder of ledger files.
            if not folder.is_dir() and (key != "published" or folder.exists()):
                raise LedgerError(f"{path}: {key} names {folder}, which is not a folder.")
        return cls(root, **folders, requires=requires, slowest=slowest)

    @property
    def is_installed(self) -> bool:
        """Whether the ledger files belong to an installed package."""
        return not {"site-packages", "dist-packages"}.isdisjoint(self.published.parts)

    def path_of(self, name: str) -> Path:
        """Return the ledger file of the experiment `name`."""
        return self.published / f"{name}.json"

    def published_names(self) -> list[str]:
        """List the experiments that have a ledger file."""
        return sorted(path.stem for path in self.published.glob("*.json"))

    def read(self, name: str) -> Record:
        """Return what was published of the experiment `name`."""
        path = self.path_of(name)
        if not path.exists():
            raise LedgerError(
                f"{path} is missing. For a new experiment, run: ensembles accept {name}"
            )
        return store.load(path)

    def source_values(self) -> list[source_values.SourceValue]:
        """Read every value that the project's sources print."""
        return source_values.read(self.sources) if self.sources else []


def _settings(path: Path) -> dict[str, str]:
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise LedgerError(f"Cannot read {path}: {error}.") from error
    known = _REQUIRED + _OPTIONAL
    for key, value in settings.items():
        if key not in known:
            raise LedgerError(f"{path}: {key} is no setting. The settings are: {', '.join(known)}.")
        if not isinstance(value, str) or not value or not value.isprintable():
            raise LedgerError(f"{path}: {key} must be a line of text in quotes, not {value!r}.")
    for key in _REQUIRED:
        if key not in settings:
            raise LedgerError(f'{path} needs a line such as: {key} = "{key}"')
    return settings
