"""Numbers and dates that a CSV reader returns as text, and text that only looks like them."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import linear_model, model_selection, pipeline, preprocessing

from ensembles import BaggingRegressor, RandomForestRegressor
from ensembles.inputs.schema import Schema
from ensembles.inputs.text import MARKERS

CONTAINERS = {
    "pandas": lambda cells: pd.DataFrame({"x": cells}),
    "objects": lambda cells: pd.DataFrame({"x": cells}, dtype=object),
    "polars": lambda cells: pl.DataFrame({"x": cells}),
    "arrow": lambda cells: pa.table({"x": cells}),
    "rows": lambda cells: [[cell] for cell in cells],
    "text array": lambda cells: np.array(cells)[:, None],
    "byte array": lambda cells: np.char.encode(cells)[:, None],
    "object array": lambda cells: np.array(cells, object)[:, None],
}
every_container = pytest.mark.parametrize("table", CONTAINERS.values(), ids=CONTAINERS)
frame = CONTAINERS["pandas"]
AMOUNTS = np.random.default_rng(0).uniform(200, 9000, 60).round(2)
PLAIN, WHOLE = [f"{a:.2f}" for a in AMOUNTS], [f"{a:.0f}" for a in AMOUNTS]
DAYS = pd.date_range("2019-12-20", periods=40, freq="53h")


def read(table):
    return Schema.learn(table)[1][:, 0]


@every_container
def test_plain_numbers_and_markers_are_read_however_few(table):
    cells = ["3", " -1.5 ", "2e3", "+.5", "inf", *MARKERS, " N/A", "NULL", "3"]
    numbers = [3, -1.5, 2000, 0.5, np.inf, *[np.nan] * (len(MARKERS) + 2), 3]
    np.testing.assert_array_equal(read(table(cells)), numbers)
    np.testing.assert_array_equal(read(table(["7", "?"])), [7, np.nan])
    np.testing.assert_array_equal(Schema.learn([[1.0]])[0].encode(table(cells))[:, 0], numbers)


def test_a_marker_among_true_numbers_is_missing():
    np.testing.assert_array_equal(read([[1.5], ["?"], [2], ["4"]]), [1.5, np.nan, 2, 4])


@every_container
def test_long_whole_numbers_keep_their_last_digits(table):
    cells = [str(2**60 + step) for step in (0, 1, 2)]
    np.testing.assert_array_equal(read(table([*cells, "?"])), [-1, 0, 1, np.nan])


def test_one_marker_fails_no_fold():
    def scores(column):
        forest = RandomForestRegressor(5, random_state=0)
        return model_selection.cross_val_score(forest, frame(column), AMOUNTS, error_score="raise")

    assert (scores(["?", *PLAIN[1:]]) == scores([np.nan, *AMOUNTS[1:]])).all()


@every_container
@pytest.mark.parametrize(
    "form", ["%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S.%f", "%Y-%m-%dT%H:%M:%SZ"]
)
def test_iso_dates_are_the_dates(table, form):
    cells = DAYS.strftime(form).tolist()
    dates = frame(pd.to_datetime([*cells, None], format=form))
    schema, expected = Schema.learn(dates)
    np.testing.assert_array_equal(read(table([*cells, "NA"])), expected[:, 0])
    np.testing.assert_array_equal(schema.encode(table([*cells, "?"])), expected)
    np.testing.assert_array_equal(Schema.learn(table([*cells, ""]))[0].encode(dates), expected)


def test_offsets_are_converted():
    cells = ["2020-01-01T12:00+02:00", "2020-01-01 10:00:00Z", "2020-01-01T05:00:01-0500"]
    assert read(frame(cells)).tolist() == [0, 0, 1]


FORMATTED = ["1,234.50", "1.234,50", "1 234", "1'234", "3,5", "$9", "-$9", "9 €", "(1,200)", "4%"]


@every_container
@pytest.mark.parametrize("cell", [*FORMATTED[:3], "$9", "4%", "<250", "12 kg", "low", "1/2/2020"])
def test_one_odd_cell_among_numbers_is_named(table, cell):
    for numbers in (PLAIN, PLAIN[:3], WHOLE):
        with pytest.raises(ValueError, match=r"Column ('x'|0) .*categorical type") as error:
            Schema.learn(table([*numbers, "?", cell]))
        assert repr(cell) in str(error.value)


@pytest.mark.parametrize("cell", [*FORMATTED, "\u22123", "USD 9", "$1.5M", "1.5 kg"])
def test_formatted_numbers_are_refused_however_few(cell):
    with pytest.raises(ValueError, match="'x' looks like numbers"):
        Schema.learn(frame([cell, "?"]))


@pytest.mark.parametrize(
    "form",
    [
        *("%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y/%m/%d", "%d-%b-%y", "%B %d, %Y", "%d %B %Y"),
        *("%Y-%m", "%b %Y", "%m/%d/%Y %I:%M %p", "%a, %d %b %Y %H:%M:%S", "%Y-%m-%d %H:%M UTC"),
    ],
)
def test_other_spellings_of_dates_are_refused(form):
    cells, iso = DAYS.strftime(form).tolist(), DAYS.strftime("%Y-%m-%d").tolist()
    for column in (cells, cells[:1], iso + cells[:1]):
        with pytest.raises(ValueError, match="'x' looks like dates") as error:
            Schema.learn(frame(column))
        assert repr(cells[0]) in str(error.value)


@pytest.mark.parametrize("cell", ["2021-02-30", "0000-00-00", "never"])
def test_an_impossible_date_is_named(cell):
    with pytest.raises(ValueError, match=f"'{cell}' is not an ISO date"):
        Schema.learn(frame([*DAYS.strftime("%Y-%m-%d"), cell]))


LEVELS = {
    "models": ["A1", "4WD", "3G", "4K"],
    "ranges": ["<18", "18-24", "25-34", "65+", "0-10%", "$10-$20"],
    "bounds": ["<=50K", ">50K", "<5", ">=5"],
    "open end": ["0", "1", "2", "3+"],
    "open bound": ["1", "2", "3", ">3"],
    "doors": ["2", "3", "4", "more"],
    "chromosomes": [*map(str, range(1, 23)), "X", "Y"],
    "ordinals": [f"{n}th" for n in range(4, 60)],
    "terms": ["36 months", "60 months"],
    "titles": ["1984", "300", "2.0", "$9.99", "Alien", "Jaws", "12 Monkeys", "Up", "Heat", "Big"],
    "markers": ["None", "NA", "EU", "?"],
    "postcodes": ["02134", "10001", "94110"],
    "long postcodes": [*WHOLE, "98115-4820"],
    "house numbers": [*WHOLE, "12A"],
    "diagnoses": ["003.1", "250.01", "428", "V45"],
    "seasons": ["2009-10", "2010-11", "2011-12"],
    "underscores": ["1_1", "1_2", "11"],
    "versions": ["1.2.3", "1.10.0", "4-4-2", "10.0.0.1"],
    "not months": ["Market 2020", "Marathon 2019"],
}


@every_container
@pytest.mark.parametrize("cells", LEVELS.values(), ids=LEVELS)
def test_ordinary_levels_with_digits_stay_levels(table, cells):
    assert Schema.learn(table(cells))[0].n_levels[0] == len(set(cells))


@pytest.mark.parametrize("cells", [PLAIN, FORMATTED, ["2020-01-01", "1/2/2020"]])
def test_a_categorical_type_always_means_levels(cells):
    for table in (
        frame(cells).astype("category"),
        pl.DataFrame({"x": cells}).cast(pl.Categorical),
        pa.table({"x": pa.array(cells).dictionary_encode()}),
    ):
        schema, encoded = Schema.learn(table)
        assert schema.n_levels[0] == len(cells)
        assert (schema.encode(frame(cells)) == encoded).all()


@pytest.mark.parametrize(("cells", "kind"), [(PLAIN, "numbers"), (["2020-01-01"], "times")])
def test_a_later_word_is_named(cells, kind):
    with pytest.raises(ValueError, match=f"'x' held {kind} in fit, but now holds 'high'"):
        Schema.learn(frame(cells))[0].encode(frame(["high"]))


@pytest.mark.parametrize("reader", [pd.read_csv, pl.read_csv])
def test_a_table_means_the_same_after_a_round_trip_through_csv(reader):
    table = pd.DataFrame({"when": DAYS, "amount": [np.nan, *AMOUNTS[1:40]]})
    again = reader(io.StringIO(table.to_csv(index=False, na_rep="?")))
    np.testing.assert_array_equal(Schema.learn(again)[1], Schema.learn(table)[1])


def test_a_bagged_pipeline_reads_its_own_text():
    parse = preprocessing.FunctionTransformer(lambda X: X["x"].str[1:].astype(float).to_frame())
    learner = pipeline.make_pipeline(parse, linear_model.LinearRegression())
    X = frame(["$" + cell for cell in PLAIN])
    assert BaggingRegressor(learner, 2).fit(X, AMOUNTS).predict(X) == pytest.approx(AMOUNTS)
