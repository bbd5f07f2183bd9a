"""Refuse text that would become levels although it looks like numbers or dates.

Nothing here reads a value: these patterns only decide between levels and an error.
"""

import datetime
import re
from collections.abc import Callable
from typing import Any, NoReturn

# Up to this many whole numbers beside a word, as in 0, 1, 2, "more", do no harm as levels.
FEW = 30

_SIGN = "[-+\u2212\u2013]?"
_PLAIN = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_GROUPED = r"\d{1,3}(?:(?:,\d\d)*[,'\u2019\s]\d{3})+(?:[.,]\d+)?|\d{1,3}(?:\.\d{3})+,\d+"
_SEPARATED = rf"(?:{_GROUPED}|\d{{1,3}}\.\d{{3}}\.\d{{3}}|\d+,\d+(?:[eE][-+]?\d+)?)"
_AMOUNT = rf"{_SIGN}(?:{_SEPARATED}|{_PLAIN})"
_CURRENCY = r"(?:[A-Z]{0,2}[$£¥¢\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|INR)"
_MONEY = rf"{_SIGN}{_CURRENCY}\s*{_AMOUNT}[kKMB]?|{_AMOUNT}\s*{_CURRENCY}"
_UNIT = r"(?:\s+[^\W\d]+[\w/.]*|\s*°[CF]?|[kmcµ]?[gm]|[kKM]|m?[lL]|m?s|h|min|lbs?|ft|in|[KMG]B)"
_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY, _YEAR = r"(?:[0-2]?\d|3[01])", r"(?:1[5-9]|2[01])\d\d"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?(?:\s*[AaPp][Mm])?"
# 2010-11 is as likely a season as a month.
_SEASON = "|".join(f"20{year:02}-{year + 1:02}" for year in range(12))
_DATE = "|".join(
    [
        rf"{_YEAR}[-/.]{_DAY}[-/.]{_DAY}",
        rf"{_DAY}[-/.]{_DAY}[-/.]{_YEAR}|{_DAY}/{_DAY}/\d\d|[0-3]\d[-.][0-3]\d[-.]\d\d",
        rf"{_DAY}(?:st|nd|rd|th|\.)?[-/ ]?{_MONTH}[-/, ]*(?:{_YEAR}|\d\d)",
        rf"{_MONTH}[-/ ](?:{_DAY}(?:st|nd|rd|th)?[-/, ]+(?:{_CLOCK} )?)?{_YEAR}",
        rf"{_YEAR}[-/ ]{_MONTH}(?:[-/ ]{_DAY})?",
        rf"(?!{_SEASON}){_YEAR}-(?:0[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])/{_YEAR}",
        rf"{_YEAR}[- ]?(?:Q[1-4]|W[0-5]\d)|Q[1-4][- ]{_YEAR}|{_YEAR}[01]\d[0-3]\d(?=T\d)",
    ]
)
_WEEKDAY = r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
_FORMS = {
    "plain": _PLAIN,
    "date": rf"{_WEEKDAY}(?:{_DATE})(?:(?:T|,? +)\d\d?[:\d].*)?",
    "formatted": rf"{_MONEY}|{_AMOUNT}\s*[%‰]|{_AMOUNT}|\((?:{_MONEY}|{_SEPARATED}|\d+\.\d+)\)",
    "bound": rf"(?:[<>]=?|[≤≥~])\s*{_AMOUNT}",
    "quantity": rf"{_AMOUNT}{_UNIT}|\(\d+\)|{_AMOUNT}-",
    "clock": rf"(?:\d+ days? )?{_CLOCK}|{_DAY}[- ]{_MONTH}|{_MONTH}[- ]\d\d?",
}
_FIGURE = re.compile("|".join(f"(?P<{form}>{pattern})" for form, pattern in _FORMS.items()))
_LONGEST = 60
_SAMPLE = 200
_FRACTION = re.compile(r"\d*[.,]\d")
# Among whole numbers, one of these shows that they are IDs: 007, 12a, c168, PC 17599, 98115-4820.
_CODE = re.compile(r"0\d+|\d+[a-z]|[a-z]\d+|(?=.*\d)(?=.*[A-Z])[^a-z]+|\d{5}-\d{4}")
_DOTTED_CODE = re.compile(r"0\d+\.\d+")  # as in classifications of diseases and industries


def _form(text: str) -> str | None:
    match = _FIGURE.fullmatch(text) if len(text) <= _LONGEST else None
    return match.lastgroup if match else None


def refuse(cells: list[Any], as_text: Callable[[Any], str | None], name: str) -> None:
    """Raise if most of a column's distinct ``cells`` look like measurements or dates.

    ``as_text`` gives a cell's text, or None for a gap.
    """
    # Names and IDs come in thousands. If a spread of them is nearly all words, so are most.
    spread = cells[:: len(cells) // _SAMPLE + 1]
    if len(spread) < len(cells):
        n_words = sum(not _form(text) for text in filter(None, map(as_text, spread)))
        if n_words > 0.8 * len(spread):
            return
    forms: dict[str, list[str]] = {form: [] for form in _FORMS}
    words: list[str] = []
    for text in filter(None, map(as_text, cells)):
        (forms[form] if (form := _form(text)) else words).append(text)
    n_figures = sum(map(len, forms.values()))
    if n_figures <= len(words):
        return

    plain, dates = forms["plain"], forms["date"]
    if len(dates) > len(plain) or len(forms["clock"]) > max(FEW, len(plain)):
        others = words + [text for form in forms if form != "date" for text in forms[form]]
        _refuse_dates(name, [text for text in dates if not _is_iso(text)] or others or dates)
    odd = [text for form in forms if form != "plain" for text in forms[form]]
    if forms["formatted"] or dates:
        _refuse_numbers(name, forms["formatted"] or dates)
    if not odd and (not words or any(map(_DOTTED_CODE.fullmatch, plain))):
        return
    has_fractions = any(map(_FRACTION.search, plain + forms["quantity"]))
    # 1, 2, 3, ">3" is a scale with an open end; 300, 410, "<250" has a limit of detection.
    is_censored = forms["bound"] and not words and any(len(text) > 1 for text in plain)
    is_many = n_figures > FEW and not any(map(_CODE.fullmatch, words + plain))
    if has_fractions or is_censored or is_many:
        _refuse_numbers(name, odd or words)


def _is_iso(text: str) -> bool:
    try:
        datetime.datetime.fromisoformat(text)
    except ValueError:
        return False
    return True


class LookalikeError(ValueError):
    """Text that looks like numbers or dates. The message is its `problem`, and then a cure."""

    problem: str
    is_date: bool


def _refuse_numbers(name: str, cells: list[str]) -> NoReturn:
    _refuse(
        f"Column {name} looks like numbers, but {cells[0]!r} is not a plain number.",
        "Convert the column to numbers (read_csv has thousands=, decimal= and na_values=)",
        is_date=False,
    )


def _refuse_dates(name: str, cells: list[str]) -> NoReturn:
    _refuse(
        f"Column {name} looks like dates or times, but {cells[0]!r} is not an ISO date such as "
        "2024-01-31.",
        "Convert the column (pandas.to_datetime with format=)",
        is_date=True,
    )


def _refuse(problem: str, cure: str, is_date: bool) -> NoReturn:
    error = LookalikeError(
        f"{problem} {cure}, or give it a categorical type if its values are levels."
    )
    error.problem, error.is_date = problem, is_date
    raise error
