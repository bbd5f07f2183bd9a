"""One fitted estimator of every kind, and what each can be asked.

`python specimens.py stored/format-N-kinds.pickle` saves them with their answers.
"""

import pickle
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import ensemble, linear_model, tree

import ensembles as en

N_ROWS = 120
_ROW = np.arange(N_ROWS)
# Arithmetic, since a generator's stream may change with NumPy.
NUMBERS = np.column_stack([_ROW * step % 121 / 7 for step in (17, 43, 59)])
NAMED = pd.DataFrame(NUMBERS, columns=["a", "b", "c"])
FRAME = NAMED.assign(
    b=NAMED["b"].mask(_ROW % 9 == 0),
    few=[None if row % 11 == 0 else "pqr"[row % 3] for row in _ROW],
    many=[f"level {row * 7 % 60}" for row in _ROW],
    marked=["?" if row % 13 == 0 else f"{row * 37 % 101 / 4}" for row in _ROW],
    day=pd.Timestamp("2020-01-01") + pd.to_timedelta(_ROW * 29 % 97, "D"),
    wait=pd.to_timedelta(_ROW * 5 % 31, "h"),
    size=pd.Categorical.from_codes(_ROW % 4, ["s", "m", "l", "xl"], ordered=True),
    huge=2**60 + _ROW * 3 % 50,
    empty=np.nan,
)
TABLES = {"numbers": NUMBERS, "named": NAMED, "frame": FRAME}
Y = NUMBERS[:, 0] + 3 * (_ROW % 3) + _ROW * 29 % 97 / 20 + _ROW * 7 % 60 / 9 + _ROW % 4
THREE = np.array(["low", "mid", "top"])[np.digitize(Y, np.quantile(Y, [0.3, 0.7]))]
TWO = THREE == "top"
WEIGHTS = 1.0 + _ROW % 3


def fitted():
    """Each kind by name: the estimator, the name of its table, and its response."""
    small = {"n_estimators": 3, "random_state": 0}
    leaves = small | {"min_samples_leaf": 3}
    stump = en.DecisionTreeRegressor(max_depth=3)
    logistic = linear_model.LogisticRegression(max_iter=1000)
    plans = {
        "tree": (en.DecisionTreeRegressor(max_depth=5, random_state=0), "frame", Y),
        "class tree": (en.DecisionTreeClassifier(max_depth=3, random_state=0), "frame", THREE),
        "forest": (en.RandomForestRegressor(oob_score=True, **leaves), "frame", Y),
        "two classes": (en.RandomForestClassifier(voting="hard", **leaves), "frame", TWO),
        "class weights": (
            en.RandomForestClassifier(class_weight="balanced", oob_score=True, **leaves),
            "frame",
            THREE,
        ),
        "extra trees": (en.ExtraTreesRegressor(**leaves), "frame", Y),
        "extra class trees": (en.ExtraTreesClassifier(**leaves), "frame", THREE),
        "bagged trees": (en.BaggingRegressor(stump, max_features=5, **small), "frame", Y),
        "bagged class trees": (en.BaggingClassifier(**small), "numbers", THREE),
        "bagged lines": (
            en.BaggingRegressor(linear_model.Ridge(), max_features=2, oob_score=True, **small),
            "named",
            Y,
        ),
        "bagged logistic": (en.BaggingClassifier(logistic, **small), "numbers", THREE),
        "reference": (en.ReferenceForestRegressor(3, min_samples_leaf=3), "numbers", Y),
        "imported forest": (ensemble.RandomForestRegressor(**leaves), "named", Y),
        "imported classes": (ensemble.RandomForestClassifier(**leaves), "numbers", THREE),
        "imported tree": (tree.DecisionTreeClassifier(max_depth=3, random_state=0), "named", TWO),
    }
    found = {}
    for name, (model, table, y) in plans.items():
        model.fit(TABLES[table], y, WEIGHTS if name == "forest" else None)
        found[name] = (en.from_sklearn(model) if "imported" in name else model), table, y
    lone = found["forest"][0].estimators_[1]
    return found | {"one member": (lone, "frame", Y)}


def answers(model, table, y):
    """Everything that the estimator's manual lets one ask of it."""
    X = TABLES[table]
    found = {"predict": model.predict(X), "members": model.predict_members(X)}
    if hasattr(model, "feature_importances_"):
        found |= {"apply": model.apply(X), "importances": model.feature_importances_}
    if getattr(model, "bootstrap", False):
        found |= {
            "out of bag": model.predict_oob(X),
            "curve": en.oob_error_curve(model, X, y).errors,
        }
    names = (
        "classes_ n_classes_ n_features_in_ feature_names_in_ inbag_counts_ oob_score_ "
        "oob_prediction_ oob_decision_function_ estimators_features_"
    )
    return found | {name: getattr(model, name) for name in names.split() if hasattr(model, name)}


def results():
    """What the analyses return, which users save too."""
    forest = en.RandomForestClassifier(5, max_depth=2, random_state=0).fit(FRAME, THREE)
    return [
        en.importance_test(forest, FRAME, THREE, n_permutations=3, random_state=0),
        en.oob_error_curve(forest, FRAME, THREE),
        en.oob_margins(forest, FRAME, THREE),
        forest.estimators_[0].tree_,
    ]


if __name__ == "__main__":
    warnings.simplefilter("error")
    kinds = {name: (*kind, answers(*kind)) for name, kind in fitted().items()}
    unfitted = en.BaggingClassifier(en.DecisionTreeClassifier(max_depth=2), 7)
    saved = {"kinds": kinds, "unfitted": unfitted, "results": [(r, vars(r)) for r in results()]}
    with Path(sys.argv[1]).open("xb") as file:
        pickle.dump(saved, file)
