"""The book's analysis of one table, in steps that a report's experiment puts together."""

lazy from .accuracy import Accuracy, measure_accuracy
lazy from .calibration import Calibration, Coverage, check_calibration
lazy from .cautions import Cautions, find_cautions
lazy from .effects import Shape, trace_effects
lazy from .errors import TableError
lazy from .examples import Examples, explain_examples
lazy from .files import read_table
lazy from .reliance import Reliance, measure_reliance
lazy from .study import Reading, Study
lazy from .trial import Trial

__all__ = [
    "Accuracy",
    "Calibration",
    "Cautions",
    "Coverage",
    "Examples",
    "Reading",
    "Reliance",
    "Shape",
    "Study",
    "TableError",
    "Trial",
    "check_calibration",
    "explain_examples",
    "find_cautions",
    "measure_accuracy",
    "measure_reliance",
    "read_table",
    "trace_effects",
]
