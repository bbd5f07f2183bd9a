"""The ledger's commands: check the published numbers, or accept new ones."""

import argparse
import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ensembles.ledger import report, store
from ensembles.ledger.catalogue import PUBLISHED_SEED, load_experiment, run_experiment, select
from ensembles.ledger.compare import Change, changes, seed_limit
from ensembles.ledger.entries import ClaimEntry, Record
from ensembles.ledger.errors import LedgerError
from ensembles.ledger.project import FILE_NAME, Project
from ensembles.ledger.scope import wider_designs
from ensembles.ledger.source_values import disagreements
from ensembles.ledger.workers import workers

OK, DRIFT, MISUSE, INTERRUPTED, CLOSED_PIPE = 0, 1, 2, 130, 141


def main(
    arguments: Sequence[str] | None,
    default: Project,
    add_commands: Callable[[Any], None] = lambda commands: None,
) -> int:
    """Run a command on the project of the current folder, or else on `default`.

    `add_commands` may add subparsers, each with a `run` default that takes the parsed options.

    Returns the exit status.
    """
    try:
        try:
            options = _parser(add_commands).parse_args(arguments)
            return options.run(options) if "run" in options else _command(options, default)
        except LedgerError as error:
            print(f"ensembles: {error}", file=sys.stderr)
            return MISUSE
        finally:
            print(end="", flush=True)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Python flushes both streams again as it exits, and would complain.
        for descriptor in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        return CLOSED_PIPE


def _command(options: argparse.Namespace, default: Project) -> int:
    project = Project.find(Path.cwd()) or default
    names = select(project, options.experiments)
    if options.command == "accept":
        return accept(project, names)
    return (check_wider if options.wider else check)(project, names, options.seed, options.markdown)


def check(project: Project, names: list[str], seed: int, markdown: Path | None) -> int:
    """Rerun the experiments and report what no longer matches the ledger or the sources."""
    published = {name: project.read(name) for name in names}
    sources = project.source_values()
    _append(markdown, "")  # A path that cannot be written should fail before the long run.
    limit = None if seed == PUBLISHED_SEED else seed_limit(published.values())
    found: list[Change] = []
    for name, record in _run(project, names, seed):
        found += changes(published[name], record, limit)
        if limit is None:
            found += disagreements(sources, name, record)
    n_entries = sum(len(record.entries) for record in published.values())
    outcome = _count(len(found), "change") if found else "Nothing moved"
    verdict = f"{outcome} in {_count(len(names), 'experiment')} ({n_entries:,} entries)"
    verdict += "." if limit is None else f" on seed {seed}, allowing {limit:.1f} standard errors."
    _append(markdown, report.as_markdown(found, verdict))
    _show(found, verdict)
    return DRIFT if found else OK


def check_wider(project: Project, names: list[str], seed: int, markdown: Path | None) -> int:
    """Run the wider designs of the experiments with general claims, and report those that fail."""
    general = {name: project.read(name).general_claims() for name in names}
    _append(markdown, "")
    runs = [
        (name, design)
        for name in names
        if general[name]
        for design in wider_designs(load_experiment(project, name)) or [None]
    ]
    found = [
        Change(key, record.chapter, claim.claim, "", f"the claim is false {design}")
        for (name, design), record in zip(runs, _records(project, runs, seed), strict=True)
        for key, claim in general[name].items()
        if record.entries.get(key) != claim
    ]
    outcome = _count(len(found), "failure") if found else "No failure"
    n_claims = sum(map(len, general.values()))
    verdict = f"{outcome} of {_count(n_claims, 'general claim')} in {_count(len(runs), 'design')}."
    _append(markdown, report.as_markdown(found, verdict))
    _show(found, verdict)
    return DRIFT if found else OK


def accept(project: Project, names: list[str]) -> int:
    """Rerun the experiments and publish their results, unless one is untrue."""
    if project.is_installed:
        raise LedgerError(
            f"Nothing accepted: {project.published} belongs to an installed package, where the "
            "change would escape version control and be lost at the next install. Run accept in "
            f"a project that has its own {FILE_NAME}, or with an editable install of this one."
        )
    published = {name: project.read(name) for name in names if project.path_of(name).exists()}
    sources = project.source_values()
    moved: dict[str, Record] = {}
    found: list[Change] = []
    untrue: list[Change] = []
    for name, record in _run(project, names, PUBLISHED_SEED):
        if differences := changes(published.get(name, Record(record.chapter, {})), record):
            moved[name] = record
            found += differences
        untrue += _false_claims(record) + disagreements(sources, name, record)
    if untrue:
        _show(untrue, "Nothing accepted: every claim and every source value must hold.")
        return DRIFT
    for name, record in moved.items():
        store.save(project.path_of(name), record)
    chapters = ", ".join(sorted({change.chapter for change in found}))
    accepted = f"Accepted {_count(len(found), 'change')}. Reread the wording of: {chapters}"
    _show(found, accepted if found else "Nothing to accept.")
    return OK


def _false_claims(record: Record) -> list[Change]:
    return [
        Change(key, record.chapter, entry.claim, str(entry), "the claim is false")
        for key, entry in record.entries.items()
        if isinstance(entry, ClaimEntry) and not entry.holds
    ]


def _run(project: Project, names: list[str], seed: int) -> Iterator[tuple[str, Record]]:
    return zip(names, _records(project, [(name, None) for name in names], seed), strict=True)


def _records(
    project: Project, runs: Sequence[tuple[str, str | None]], seed: int
) -> Iterator[Record]:
    if len(runs) < 2:
        yield from (_announced(1, runs, *_timed(project, seed, *run)) for run in runs)
        return
    with workers(len(runs)) as submit:
        slowest_first = sorted(runs, key=lambda run: run[0] != project.slowest)
        outcomes = {run: submit(_timed, project, seed, *run) for run in slowest_first}
        for position, run in enumerate(runs, start=1):
            yield _announced(position, runs, *outcomes[run].result())


def _timed(project: Project, seed: int, name: str, design: str | None) -> tuple[Record, float]:
    start = time.perf_counter()
    # An experiment finds its data files from whichever subfolder the command is given in.
    with contextlib.chdir(project.root):
        return run_experiment(project, name, seed, design).record, time.perf_counter() - start


def _announced(
    position: int, runs: Sequence[tuple[str, str | None]], record: Record, seconds: float
) -> Record:
    title = " ".join(filter(None, runs[position - 1]))
    print(f"[{position}/{len(runs)}] {title} ({seconds:.1f} s)", file=sys.stderr, flush=True)
    return record


def _show(found: list[Change], verdict: str) -> None:
    print(f"{report.as_text(found)}\n\n{verdict}" if found else verdict)


def _append(path: Path | None, text: str) -> None:
    if path is not None:
        try:
            with path.open("a", encoding="utf-8") as file:
                file.write(text)
        except OSError as error:
            raise LedgerError(f"Cannot write {path}: {error.strerror}.") from error


def _count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) >= 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {2**31 - 1}")
    return int(text)


def _parser(add_commands: Callable[[Any], None]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ensembles",
        description="Check that a project's published numbers and claims still reproduce. "
        f"The project is the nearest folder with an {FILE_NAME}, from the current one upwards, "
        "or else the one that comes with the package.",
        epilog="Exit status: 0 if all is well, 1 on drift or a false claim, 2 on misuse.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    checking = commands.add_parser("check", help="rerun experiments and report what moved")
    accepting = commands.add_parser("accept", help="rerun experiments and publish their results")
    for command in (checking, accepting):
        command.add_argument("experiments", nargs="*", metavar="EXPERIMENT", help="default: all")
    checking.add_argument(
        "--seed",
        type=_seed,
        default=PUBLISHED_SEED,
        metavar="N",
        help="use another seed: claims must hold, and estimates stay within their errors",
    )
    checking.add_argument(
        "--wider",
        action="store_true",
        help="instead, try the general claims on other problems and with more rows",
    )
    checking.add_argument(
        "--markdown", type=Path, metavar="FILE", help="append a Markdown summary to FILE"
    )
    add_commands(commands)
    return parser
