"""The ten digits of a seven-segment display: a row for each, and a feature for each segment."""

import numpy as np

_DIGITS = "1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011"
SEGMENTS = np.array([[int(lit) for lit in digit] for digit in _DIGITS.split()])
