"""A file as people save it gives the clean table, or a message that names the option."""

import pandas as pd
import pytest

from ensembles.report import Study, TableError, read_table


def understood(path, **options):
    study = Study(read_table(path, **options), target="price")
    return study.X.assign(price=study.y, sold=study.X.sold.dt.as_unit("s"))


@pytest.fixture
def clean(houses):
    return houses.astype({"age": float, "sold": "datetime64[s]", "town": "category"})


def csv(table, **options):
    return table.to_csv(index=False, lineterminator="\n", **options)


def grouped(table):
    return table.assign(price=table.price.map("{:,}".format))


SAME = {
    "plain": csv,
    "tabs": lambda t: csv(t, sep="\t"),
    "decimal commas": lambda t: csv(t, sep=";", decimal=","),
    "byte-order mark": lambda t: "\ufeff" + csv(t),
    "Windows line ends": lambda t: csv(t).replace("\n", "\r\n"),
    "old Mac line ends": lambda t: csv(t).replace("\n", "\r"),
    "empty rows": lambda t: csv(t).replace("\n", "\n\n,,,,,\n", 3) + ",,,,,\n",
    "a title": lambda t: "Sales in 2020\n\n" + csv(t),
    "a padded title": lambda t: "Sales,,,,,\n,,,,,\n" + csv(t),
    "a comma after each row": lambda t: csv(t).replace("\n", ",\n"),
    "R's gaps": lambda t: csv(t, na_rep="NA"),
    "stray spaces": lambda t: csv(t, sep=";").replace(";", " ; "),
    "row labels": lambda t: t.to_csv(),
    "days first": lambda t: csv(t, date_format="%d.%m.%Y"),
    "months first": lambda t: csv(t, date_format="%m/%d/%Y"),
    "a decomposed accent": lambda t: csv(t).replace("á", "a\u0301", 5),
}


@pytest.mark.parametrize("form", SAME)
def test_a_text_file_gives_the_clean_table(form, houses, clean, tmp_path):
    (path := tmp_path / "[a]*.csv").write_bytes(SAME[form](houses).encode())
    pd.testing.assert_frame_equal(understood(path), clean, check_categorical=False)


def test_other_formats_give_the_clean_table(houses, clean, tmp_path):
    houses.to_parquet(tmp_path / "houses.parquet")
    houses.to_excel(tmp_path / "houses.xlsx", index=False, startrow=2, startcol=1)
    for path in tmp_path.iterdir():
        pd.testing.assert_frame_equal(understood(path), clean, check_categorical=False)


TOTALS = ",,Total,,,{}\n"
SETTLED = [
    (lambda t: csv(t).encode("cp1252"), {"encoding": "cp1252"}),
    (lambda t: csv(t, sep="\t").encode("utf-16"), {"encoding": "utf-16"}),
    (lambda t: csv(t, decimal=",").encode(), {"decimal": ","}),
    (lambda t: csv(grouped(t)).encode(), {"decimal": "."}),
    (lambda t: csv(t, date_format="%d/%m/%y").encode(), {"dates": "%d/%m/%y"}),
    (lambda t: csv(t, na_rep="unknown").encode(), {"missing": ["unknown"]}),
    (lambda t: ("Source,the registry\n" + csv(t)).encode(), {"skip": 1}),
    (lambda t: (csv(t) + "Source: the registry\n").encode(), {"footer": 1}),
    (lambda t: (csv(t) + TOTALS.format(t.price.sum())).encode(), {"footer": 1}),
]


@pytest.mark.parametrize(("write", "options"), SETTLED)
def test_the_message_names_the_option_that_settles_it(write, options, houses, clean, tmp_path):
    (path := tmp_path / "houses.csv").write_bytes(write(houses))
    with pytest.raises(TableError, match=f"--{next(iter(options))}"):
        understood(path)
    pd.testing.assert_frame_equal(understood(path, **options), clean, check_categorical=False)


def test_a_point_that_may_group_thousands_is_not_guessed(tmp_path):
    (path := tmp_path / "a.csv").write_text("rooms;price\n3;1.250\n4;980\n")
    with pytest.raises(TableError, match=r"'1\.250'.*--decimal"):
        read_table(path)
    assert read_table(path, decimal=",").price.tolist() == ["1250", "980"]
    assert read_table(path, decimal=".").price.tolist() == ["1.250", "980"]


def test_dates_that_fit_both_orders_are_not_guessed(houses, tmp_path):
    early = houses[houses.sold.dt.day <= 12]
    (path := tmp_path / "a.csv").write_text(csv(early, date_format="%d/%m/%Y"), "utf-8")
    with pytest.raises(TableError, match="--dates"):
        understood(path)
    assert understood(path, dates="%d/%m/%Y").sold.tolist() == early.sold.tolist()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "Row 2 below the header"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "too long"),
        ("a,b,a\n1,2,3\n", "Two columns are called 'a'"),
        ("", "no table"),
    ],
)
def test_a_damaged_file_is_refused(text, cause, tmp_path):
    (path := tmp_path / "a.csv").write_text(text)
    with pytest.raises(TableError, match=cause):
        read_table(path)


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx", "a.json"])
def test_a_file_of_another_kind_is_refused(name, tmp_path):
    (tmp_path / name).write_text("a,b\n1,2\n")
    with pytest.raises(TableError, match=name):
        read_table(tmp_path / name)


def test_a_sheet_must_be_chosen(houses, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as book:
        houses[:40].to_excel(book, sheet_name="2020", index=False)
        houses[:50].to_excel(book, sheet_name="2021", index=False)
    with pytest.raises(TableError, match="--sheet"):
        read_table(path)
    assert len(read_table(path, sheet="2021")) == 50
