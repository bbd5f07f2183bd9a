"""The small problem of two classes on which the first trees are grown."""

from ensembles.datasets import Logistic

PROBLEM = Logistic([2.0, 2.0])
N_ROWS = 100
