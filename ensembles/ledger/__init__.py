"""What a project publishes, and the checks that it still reproduces."""

from ensembles.ledger.claim import Claim
from ensembles.ledger.number import Number
from ensembles.ledger.result import Result

__all__ = ["Claim", "Number", "Result"]
