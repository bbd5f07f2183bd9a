"""How much better is an average than its members, and where does the gain come from?"""

from dataclasses import dataclass

import numpy as np

from ensembles import theory
from ensembles.ledger import Claim, Number, Result

CHAPTER = "chapters/02-averaging.qmd"
SETTING = "the five predictions of the figure"

TARGET = 5
MEMBERS = np.array([2, 3, 7, 8, 10])
SHARED_ERROR = 4


@dataclass(frozen=True)
class Case:
    """Five predictions of the target, and the three terms of the identity."""

    members: np.ndarray
    average: Number
    member_error: Number
    ensemble_error: Number
    ambiguity: Number


@dataclass(frozen=True)
class Ambiguity(Result):
    target: Number
    shared_error: Number
    straddling: Case
    one_sided: Case
    beats_every_member: Claim
    same_gain: Claim
    loses_to_best: Claim


def case(members: np.ndarray) -> Case:
    terms = theory.ambiguity_decomposition(members, TARGET)
    return Case(
        members=members,
        average=Number(members.mean()),
        member_error=Number(terms.member_error, ".1f"),
        ensemble_error=Number(terms.ensemble_error, ".1f"),
        ambiguity=Number(terms.ambiguity, ".1f"),
    )


def members_ahead(example: Case) -> int:
    """Count the members that are at least as close to the target as their average."""
    return int(np.sum((example.members - TARGET) ** 2 <= example.ensemble_error.value))


def gain(example: Case) -> float:
    return example.member_error.value - example.ensemble_error.value


def run(seed: int = 0) -> Ambiguity:
    straddling, one_sided = case(MEMBERS), case(MEMBERS + SHARED_ERROR)
    return Ambiguity(
        target=Number(TARGET),
        shared_error=Number(SHARED_ERROR),
        straddling=straddling,
        one_sided=one_sided,
        beats_every_member=Claim(
            "the average is closer to the target than any member", members_ahead(straddling) == 0
        ),
        same_gain=Claim.proved(
            "averaging gains exactly as much as before",
            bool(np.isclose(gain(straddling), gain(one_sided))),
        ),
        loses_to_best=Claim("two members now beat the average", members_ahead(one_sided) == 2),
    )
