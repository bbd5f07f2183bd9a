"""Write the library reference, as Markdown, from the package's docstrings."""

import importlib
import inspect
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

import griffe
from sklearn.base import BaseEstimator

import ensembles
from ensembles.ledger.markup import Markdown

_LINE_LENGTH = 78
_FAMILIES = {
    "Classifiers": "Classifier$",
    "Single trees": "^DecisionTree",
    "Reference forests": "^Reference",
    "Ensembles": "^(?!DecisionTree)",
}


def estimators() -> Markdown:
    """Describe each estimator, and then once only the parameters and methods that they share."""
    classes = [item for item in _exported(ensembles) if _is_estimator(item)]
    users: dict[tuple[str, str], list[str]] = defaultdict(list)
    for estimator in classes:
        for section in filter(_lists_parameters, _sections(estimator)):
            for item in section.value:
                users[item.name, _definition(item)].append(estimator.__name__)
    shared = {entry: names for entry, names in users.items() if len(names) > 1}

    blocks = []
    for estimator in classes:
        blocks += _heading(estimator)
        for section in _sections(estimator):
            if _lists_parameters(section):
                section.value = [p for p in section.value if (p.name, _definition(p)) not in shared]
            blocks += _section(section) if section.value else []
    blocks.append("### Shared parameters {#shared-parameters .entry}")
    for name in sorted({name for name, _ in shared}):
        meanings = [(names, meaning) for (other, meaning), names in shared.items() if other == name]
        (_, usual), *others = sorted(meanings, key=lambda pair: -len(pair[0]))
        notes = [f"In {_names(names)}: {meaning}" for names, meaning in others]
        blocks.append(_term(f"`{name}`", [usual, *notes]))
    blocks.append("### Methods and attributes {.entry}")
    return Markdown("\n\n".join([*blocks, *_members(classes)]))


def module(name: str, *with_classes_of: str) -> Markdown:
    """Describe what `ensembles.<name>` offers, itself or through `ensembles`.

    `with_classes_of` names its modules that define the classes of further results.
    """
    source = importlib.import_module(f"ensembles.{name}")
    parts = [importlib.import_module(f".{part}", source.__name__) for part in with_classes_of]
    results = [
        item
        for part in parts
        for item in _exported(part)
        if item.__module__ == part.__name__ and inspect.isclass(item)
    ]
    offered = dict.fromkeys([*_exported(ensembles), *_exported(source), *results])
    blocks = []
    for item in offered:
        if item.__module__.startswith(source.__name__) and not _is_estimator(item):
            is_plain = hasattr(ensembles, item.__name__) or item in results
            blocks += _heading(item, "" if is_plain else f"{name.rpartition('.')[2]}.")
            blocks += [block for section in _sections(item) for block in _section(section)]
            if inspect.isclass(item):
                blocks += _members([item], inherited=False)
    return Markdown("\n\n".join(blocks))


def _exported(source: ModuleType) -> list[Any]:
    names = getattr(source, "__all__", [name for name in vars(source) if name[0] != "_"])
    items = [getattr(source, name) for name in names]
    return [item for item in items if inspect.isclass(item) or inspect.isfunction(item)]


def _is_estimator(item: Any) -> bool:
    return inspect.isclass(item) and issubclass(item, BaseEstimator)


def _lists_parameters(section: griffe.DocstringSection) -> bool:
    return isinstance(section, griffe.DocstringSectionParameters)


def _heading(item: Any, prefix: str = "") -> list[str]:
    heading = f"### `{item.__name__}` {{#api-{item.__name__} .entry}}"
    if inspect.isabstract(item) or (inspect.isclass(item) and issubclass(item, Exception)):
        return [heading]
    return [heading, f"```python\n{_call(prefix + item.__name__, item, _LINE_LENGTH)}\n```"]


def _call(name: str, item: Any, width: int) -> str:
    """Write a call with its defaults and without annotations, wrapped between arguments."""
    signature = inspect.signature(item)
    arguments: list[str] = []
    for parameter in signature.parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and not any(a[0] == "*" for a in arguments):
            arguments.append("*")
        if parameter.name not in ("self", "cls"):
            arguments.append(str(parameter.replace(annotation=parameter.empty)))
    arguments = [argument.replace(repr(1 / 3), "1/3") for argument in arguments]
    if len(line := f"{name}({', '.join(arguments)})") <= width:
        return line
    lines = ["   "]
    for argument in arguments:
        if len(lines[-1]) + len(argument) + 2 > width:
            lines.append("   ")
        lines[-1] += f" {argument},"
    return "\n".join([f"{name}(", *lines, ")"])


def _members(classes: list[type], *, inherited: bool = True) -> Iterator[str]:
    """Describe the documented methods and properties that the package itself defines."""
    members: dict[str, Any] = {}
    # Regressors and classifiers share these names, but not their meanings.
    twofold = ("predict", "score") if inherited else ()
    for owner in (
        base for item in classes for base in (item.__mro__[::-1] if inherited else [item])
    ):
        if owner.__module__.startswith("ensembles"):
            for name, member in vars(owner).items():
                is_member = inspect.isfunction(member) or isinstance(member, property)
                if name[0] != "_" and is_member and member.__doc__:
                    kind = f" {owner.__name__}" if name in twofold else ""
                    members.setdefault(name + kind, member)
    for entry, member in members.items():
        name, _, kind = entry.partition(" ")
        term = name if isinstance(member, property) else _call(name, member, 1000)
        blocks = [block for section in _sections(member) for block in _section(section)]
        having = {item.__name__ for item in classes if hasattr(item, name)}
        if kind:
            blocks[0] += f" *{kind}s.*"
        for family, pattern in _FAMILIES.items():
            if len(having) < len(classes) and all(re.search(pattern, owner) for owner in having):
                blocks[0] += f" *{family} only.*"
                break
        yield _term(f"`{term}`", blocks)


def _sections(item: Any) -> list[griffe.DocstringSection]:
    return griffe.Docstring(item.__doc__ or "").parse("numpy", warnings=False)


def _section(section: griffe.DocstringSection) -> list[str]:
    match section:
        case griffe.DocstringSectionText():
            return [_prose(section.value)]
        case griffe.DocstringSectionAdmonition():
            return [f"**{section.title}.** {_prose(section.value.description)}"]
        case griffe.DocstringSectionExamples():
            return [
                _prose(text) if kind.value == "text" else f"```python\n{text}\n```"
                for kind, text in section.value
            ]
    # Names that share a description come apart in parsing.
    names: dict[str, list[str]] = {}
    for item in section.value:
        names.setdefault(_definition(item), []).append(getattr(item, "name", ""))
    items = [
        "- " + ": ".join(filter(None, [_names(filter(None, group)), meaning]))
        for meaning, group in names.items()
    ]
    return [f"[{section.kind.value.capitalize()}]{{.rubric}}", "\n".join(items)]


def _definition(item: Any) -> str:
    kind = re.sub(r",? (default[= ].*|optional)$", "", str(item.annotation or ""))
    kind = re.sub(r"([\[\]*_])", r"\\\1", kind)
    return (f"*{kind}.* " if kind else "") + " ".join(_prose(item.description).split())


def _prose(text: str) -> str:
    return text.replace("``", "`").replace("::\n", ":\n")


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _term(term: str, blocks: list[str]) -> str:
    return f"{term}\n\n:   " + "\n\n".join(blocks).replace("\n", "\n    ")
