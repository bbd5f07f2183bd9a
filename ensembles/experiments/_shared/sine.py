"""The sine with a jump, at the sizes at which the preface and the chapter on bagging study it."""

from ensembles.datasets import SineJump

PROBLEM = SineJump()
N_ROWS, N_TREES = 100, 50
GRID_SIZE = 200
