"""An in-place comparison sort, for the few things that have no ranks."""

from ensembles.arrays import Array
from ensembles.kernels.support.fragments import subroutine


@subroutine
def sort_by(items: Array, count: int, score: Array) -> None:
    """Sort ``items[:count]`` by ``score[item]``, then by item (Shell's method)."""
    gap = 1
    while gap < count // 4:
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, count):
            item, j = items[i], i
            while j >= gap:
                other = items[j - gap]
                if score[other] < score[item] or (score[other] == score[item] and other <= item):
                    break
                items[j] = other
                j -= gap
            items[j] = item
        gap //= 3
