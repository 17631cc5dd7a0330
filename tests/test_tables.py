from pathlib import Path

import numpy as np
import pytest

from taskgaze.errors import InputError
from taskgaze.tables import read_in_parts, read_table

CLEAN = "time_s,step\n0.5,cut\n1.5,mix\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (file := tmp_path / "rows.csv").write_bytes(text.encode(encoding))
        return file

    return save


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        "sep=;\ntime_s;step\n0,5;cut\n1,5;mix",
        "step,note,time_s\ncut,,0.5\nmix,late,1.5\n",
        "\nMonday, kitchen, camera 2\n\n Time_s , STEP ,\n0.5, cut ,\n,,\n\n1.5,mix\n\n",
        '"time_s","step"\n"0.5","cut"\n"1.5","mix"\n',
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved, text):
    table = read_table(saved(text), ["time_s", "step"])
    assert table.numbers("time_s").tolist() == [0.5, 1.5]
    assert table.text("step") == ["cut", "mix"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("time_s,step\n\n", "no rows under the header on line 1"),
        ("\nwhen,step\n1,cut\n", "line 2: no column is called time_s"),
        ("time_s,step,step\n1,a,b\n", "line 1: two columns are called step"),
        ("time_s,step\n1,cut\n\nsoon,mix\n", "line 4: time_s is 'soon'"),
        ("time_s,step\n,cut\n", "line 2: time_s is empty"),
        ("time_s,step\ninf,cut\n", "line 2: time_s is 'inf'"),
        ('time_s,step\n"1,234",cut\n', "line 2: time_s is '1,234'"),
        ("time_s,step\n0,5,cut\n", "line 2: has 3 cells"),
        ('time_s,step\n1,"cut\n2,mix\n', "check its quotes"),
    ],
)
def test_a_mistake_is_named_with_its_line(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(text), ["time_s", "step"]).numbers("time_s")


def test_a_line_with_no_end_is_refused():
    with pytest.raises(InputError, match="a line of over 100,000 characters"):
        read_table(Path("/dev/zero"), ["time_s"])


def test_another_encoding_is_named(saved):
    with pytest.raises(InputError, match="CSV UTF-8"):
        read_table(saved(CLEAN, "utf-16"), ["time_s"])


def test_missing_numbers_are_nan_where_allowed(saved):
    table = read_table(saved("a,b\n1,\n2,NaN\n3,−4\n"), ["b"])
    np.testing.assert_array_equal(table.numbers("b", allow_missing=True), [np.nan, np.nan, -4])


def test_parts_keep_the_files_line_numbers(saved):
    parts = read_in_parts(saved("a\n1\n\n2\n3\n"), ["a"], rows_each=2)
    assert [list(part.lines) for part in parts] == [[2, 4], [5]]
