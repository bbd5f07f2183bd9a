"""A finding that a page states in words."""

from dataclasses import dataclass, field
from typing import Literal, Self

import numpy as np

from ensembles.ledger.markup import Markdown, span

Reach = Literal["setting", "proved", "general"]


class FalseClaimError(BaseException):
    """A page tried to state a claim that does not hold.

    IPython swallows any `Exception` raised while it displays a value, and the page would render.
    """


@dataclass(frozen=True)
class Claim:
    """The words of a finding, and whether the experiment bears them out.

    In a page the claim prints its words as a marked span, or stops the render if it is false.

    Parameters
    ----------
    words : str
        The finding as it stands in the prose, in Markdown.
    holds : bool
        The outcome of the predicate that the words describe.
    is_draw : bool, default=False
        Whether the words describe one particular draw. Other claims must hold for every seed.
    reach : {"setting", "proved", "general"}, default="setting"
        Whether the words hold in the experiment's own setting, by an argument that the page gives,
        or in its wider designs too. See `proved` and `general`.
    key : str
        Its name in the ledger, filled in by the `Result` that holds it.
    """

    words: str
    holds: bool | np.bool_
    is_draw: bool = field(default=False, kw_only=True)
    reach: Reach = field(default="setting", kw_only=True)
    key: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.words, str) or not self.words.strip():
            raise ValueError(f"A Claim starts with its words, not {self.words!r}.")
        if not isinstance(self.holds, bool | np.bool_):
            raise TypeError(
                f"The claim {self.words!r} needs True or False, not {type(self.holds).__name__}."
            )
        object.__setattr__(self, "holds", bool(self.holds))

    @classmethod
    def draw(cls, words: str, holds: bool | np.bool_) -> Self:
        """Describe one particular draw, in words that another seed need not bear out."""
        return cls(words, holds, is_draw=True)

    @classmethod
    def proved(cls, words: str, holds: bool | np.bool_) -> Self:
        """State what follows from a definition or a proof; the predicate checks an instance."""
        return cls(words, holds, reach="proved")

    @classmethod
    def general(cls, words: str, holds: bool | np.bool_) -> Self:
        """State what must also hold in each of the experiment's ``WIDER`` designs."""
        return cls(words, holds, reach="general")

    @property
    def markdown(self) -> Markdown:
        """The marked span, for a table or sentence that a cell puts together."""
        return self._stated(self.words)

    @property
    def capitalised(self) -> Markdown:
        """The marked span, at the start of a sentence."""
        return self._stated(self.words[0].upper() + self.words[1:])

    def _stated(self, words: str) -> Markdown:
        if not self.holds:
            raise FalseClaimError(f"{self.key}: it is not true that {self.words}")
        return span(words, "claim", key=self.key)

    def __bool__(self) -> bool:
        return bool(self.holds)

    def _repr_markdown_(self) -> str:
        return self.markdown
