import numpy as np
import pytest
from typer.testing import CliRunner

from taskgaze.cli.main import app
from taskgaze.errors import InputError
from tests.tasks.tea import NAMES, TEA_YAML, recording

HEADER = ["time_s", "step", *(f"score:{name}" for name in NAMES)]


def rows_of(seed):
    made = recording(np.random.default_rng(seed))
    columns = made.times_s, made.steps, made.scores
    return [HEADER, *([t, NAMES[n], *scores] for t, n, scores in zip(*columns, strict=True))]


def text_of(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def task(*arguments):
    return CliRunner().invoke(app, ["task", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tea")
    for seed in range(4):
        (folder / f"{seed}.csv").write_text(text_of(rows_of(seed)))
    task("fit", *sorted(folder.glob("*.csv")), "--out", folder / "tea.npz")
    return folder / "tea.npz"


@pytest.fixture
def track(model, tmp_path):
    def track_text(text):
        (tmp_path / "new.csv").write_text(text, encoding="utf-8")
        return task("track", model, tmp_path / "new.csv")

    return track_text


def test_check_fit_and_track_as_a_user_does(cli, model):
    (cli.folder / "tea.yaml").write_text(TEA_YAML)
    (cli.folder / "new.csv").write_text(text_of([row[0], *row[2:]] for row in rows_of(9)))
    assert cli.json("check", "tea.yaml")["states"] == 6
    cli.output("task", "fit", *model.parent.glob("*.csv"), "--task", "tea.yaml", "--out", "m.npz")
    lines = cli.output("task", "track", "m.npz", "new.csv", "--smooth").splitlines()
    assert lines[0] == "time_s,step"
    right = [line.endswith(row[1]) for line, row in zip(lines, rows_of(9), strict=True)]
    assert np.mean(right) > 0.9


@pytest.mark.parametrize(
    "saved",
    [
        lambda rows: "\ufeff" + text_of(rows),
        lambda rows: text_of(rows, ";").replace(".", ","),
        lambda rows: text_of(row[::-1] for row in rows),
        lambda rows: text_of(rows).replace("\n", "\n\n,,,,,\n"),
        lambda rows: text_of(rows).upper(),
    ],
    ids=["byte-order mark", "semicolons", "reordered", "blank rows", "capitals"],
)
def test_how_a_file_is_saved_makes_no_difference(track, saved):
    assert track(saved(rows_of(9))) == track(text_of(rows_of(9)))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: [row[1:] for row in rows], "line 1: no column is called time_s"),
        (lambda rows: [row[:-1] for row in rows], "line 1: no column is called score:stir"),
        (lambda rows: [*rows[:6], rows[2]], "line 7: time_s runs backwards"),
        (lambda rows: [*rows[:3], [9, "bag", 1, "high", 0, 0]], "line 4: score:bag is 'high'"),
    ],
)
def test_a_faulty_file_gets_the_line(track, spoil, message):
    with pytest.raises(InputError, match=message):
        track(text_of(spoil(rows_of(9))))


def test_a_recording_is_neither_overwritten_nor_taken_for_a_model(model):
    first, second = model.parent / "0.csv", model.parent / "1.csv"
    with pytest.raises(InputError, match="choose another --out"):
        task("fit", first, "--out", second)
    assert second.read_text() == text_of(rows_of(1))
    with pytest.raises(InputError, match="not a task model"):
        task("track", first, second)
