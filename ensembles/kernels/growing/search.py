"""Find the best split of one node: draw a feature, turn it into keys, score their cuts."""

from typing import NamedTuple

import numpy as np

from ensembles.arrays import Array
from ensembles.kernels.growing.candidates import candidate_stream, draw_feature, put_back
from ensembles.kernels.growing.evidence import evidence
from ensembles.kernels.growing.keys import build_keys
from ensembles.kernels.growing.scoring import highest_gain, lowest_cut, score_keys
from ensembles.kernels.growing.shortlist import hopes, n_abreast
from ensembles.kernels.growing.workspace import TIE, Node, Points, Rules, Table, Workspace
from ensembles.kernels.support.fragments import inline
from ensembles.kernels.support.vectors import as_bits, lowest_one, splat

_ANY_CUT = -0.5  # below any gain, above the mark of a cut that is not allowed


class Split(NamedTuple):
    """The rows whose entry in ``keys`` is at most ``cut`` go left."""

    feature: int  # -1 if the node cannot be split
    gain: float
    keys: Array
    cut: int
    threshold: float  # for a random cut only


@inline
def find_split(
    table: Table, rules: Rules, node: Node, key: np.uint64, n_features: int, work: Workspace
) -> Split:
    """Try ``max_features`` features, and more if none of those varies within the node."""
    keys, best = work.points.keys, Split(np.int64(-1), 0.0, work.spare_keys, np.int64(0), 0.0)  # type: ignore[arg-type]
    tie, to_beat = TIE * node.impurity, _ANY_CUT
    strength = best_strength = -np.inf
    n_drawn, varied = 0, False
    while n_drawn < n_features and (n_drawn < rules.max_features or not varied):
        first, count = (
            n_drawn,
            n_abreast(rules, node, min(rules.max_features, n_features) - n_drawn),
        )
        for _ in range(count):
            draw_feature(key, n_drawn, n_features, work.features, work.swaps)
            n_drawn += 1
        hope = hopes(table, rules, node, key, first, count, work) if count > 1 else splat(np.inf)
        untried = np.uint64((1 << count) - 1)
        while untried := untried & as_bits(hope > to_beat):
            position = first + lowest_one(untried)
            untried &= untried - np.uint64(1)
            feature, stream = work.features[np.uint64(position)], candidate_stream(key, position)

            order, n_orders = 0, 1
            while order < n_orders:
                points = Points(keys, work.points.weight, work.points.moment, work.points.tally)
                low, high, n_orders, threshold = build_keys(
                    table, rules, feature, order, stream, node, points, work
                )
                order += 1
                if low == high:
                    break
                varied = True
                if rules.select_by_test and order == 1:
                    strength = evidence(table, feature, keys, low, high, node, work)
                    if strength <= best_strength + 1e-9:
                        break
                    to_beat = _ANY_CUT

                common = table.common_rank[feature]
                n_cuts = score_keys(points, low, high, common, to_beat, rules.criterion, node, work)
                gain = highest_gain(work.cuts, n_cuts)
                if gain > to_beat:
                    cut = lowest_cut(work.cuts, n_cuts, max(gain - tie, 0.0))
                    keys, best = best.keys, Split(np.int64(feature), gain, keys, cut, threshold)  # type: ignore[arg-type]
                    to_beat, best_strength = gain + tie, strength
        if to_beat >= node.impurity and not rules.select_by_test:
            break
    put_back(n_drawn, work.features, work.swaps)
    return best
