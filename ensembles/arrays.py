"""The type of an array, and the one form of it for which the kernels are compiled."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def frozen(array: Any, dtype: Any = None) -> Array:
    """A read-only, C-ordered view, or copy if need be.

    numba compiles a kernel again for each mix of writable and read-only arguments, so kernels are
    handed everything that they only read in this form.
    """
    view = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view
