"""Models saved in every format still open, and answer as they did when they were saved."""

import copy
import io
import pickle
from pathlib import Path

import joblib
import numpy as np
import pytest
import sklearn
import specimens
from sklearn.base import clone

import ensembles
from ensembles.estimators.storage import FORMAT

STORED = Path(__file__).with_name("stored")
KINDS = specimens.fitted()

# The bagged learners are scikit-learn's, of whichever version saved them.
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")


@pytest.fixture(scope="module", params=range(1, FORMAT + 1))
def saved(request):
    return pickle.loads((STORED / f"format-{request.param}-kinds.pickle").read_bytes())


def assert_answers(model, table, y, expected):
    found = specimens.answers(model, table, y)
    assert found.keys() == expected.keys()
    # A linear learner's products go through BLAS, whose last bit depends on the processor.
    if "apply" in found:
        np.testing.assert_equal(found, expected)
    else:
        for name, value in expected.items():
            assert np.asarray(found[name]) == pytest.approx(np.asarray(value), nan_ok=True), name


@pytest.mark.parametrize("kind", KINDS)
def test_a_stored_model_opens_whole(saved, kind):
    model, table, y, expected = saved["kinds"][kind]
    assert_answers(model, table, y, expected)
    assert_answers(pickle.loads(pickle.dumps(model)), table, y, expected)
    if kind == "bagged logistic" and not sklearn.__version__.startswith("1.9."):
        return  # scikit-learn clones its LogisticRegression only in the version that saved it
    assert len(clone(model).fit(specimens.TABLES[table], y).predict(specimens.TABLES[table]))


def test_stored_settings_and_results_open(saved):
    assert saved["unfitted"].get_params()["estimator__max_depth"] == 2
    assert not hasattr(saved["unfitted"], "classes_")
    for result, fields in saved["results"]:
        np.testing.assert_equal({name: getattr(result, name) for name in fields}, fields)
        assert repr(result)


def test_forests_with_hundreds_of_levels_open():
    rows, models = pickle.loads((STORED / "format-1.pickle").read_bytes())
    for model, expected in models:
        found = model.predict_members(rows), model.predict_oob(rows), model.feature_importances_
        for now, then in zip(found, expected, strict=True):
            np.testing.assert_allclose(now, then, rtol=1e-12)


@pytest.mark.parametrize("kind", KINDS)
def test_a_pickle_names_nothing_internal(kind):
    class Listing(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module)
            return super().find_class(module, name)

    modules = set()
    Listing(io.BytesIO(pickle.dumps(KINDS[kind][0]))).load()
    assert {module for module in modules if module.startswith("ensembles")} == {"ensembles"}


@pytest.mark.parametrize("kind", KINDS)
def test_joblib_and_copies_keep_everything(kind, tmp_path):
    model, table, y = KINDS[kind]
    joblib.dump(model, tmp_path / "model")
    for other in (joblib.load(tmp_path / "model", mmap_mode="r"), copy.deepcopy(model)):
        assert_answers(other, table, y, specimens.answers(model, table, y))


def test_attributes_of_the_users_own_are_kept():
    tree = ensembles.DecisionTreeRegressor().fit([[0], [1]], [0, 1])
    tree.cutoff_ = 0.3
    assert pickle.loads(pickle.dumps(tree)).cutoff_ == 0.3


def test_a_later_format_is_refused():
    tree = ensembles.DecisionTreeRegressor().fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="later version"):
        tree.__setstate__(tree.__getstate__() | {"format": FORMAT + 1})
