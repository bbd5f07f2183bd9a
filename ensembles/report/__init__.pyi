from .accuracy import Accuracy, measure_accuracy
from .calibration import Calibration, Coverage, check_calibration
from .cautions import Cautions, find_cautions
from .effects import Shape, trace_effects
from .errors import TableError
from .examples import Examples, explain_examples
from .files import read_table
from .reliance import Reliance, measure_reliance
from .study import Reading, Study
from .trial import Trial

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
