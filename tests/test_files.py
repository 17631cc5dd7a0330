from pathlib import Path

import pytest

from taskgaze import InputError, TaskgazeError
from taskgaze.files import OutFolder


def write(path, name, text):
    with OutFolder(path).write(name) as scratch:
        scratch.write_text(text)


def test_its_own_results_are_replaced(tmp_path):
    write(tmp_path, "report.html", "first")
    write(tmp_path, "report.html", "second")
    assert (tmp_path / "report.html").read_text() == "second"


@pytest.mark.parametrize("was_ours", [False, True])
def test_a_users_file_or_edit_is_never_replaced(tmp_path, was_ours):
    if was_ours:
        write(tmp_path, "report.html", "ours")
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match="not as taskgaze wrote it"):
        OutFolder(tmp_path, ["report.html"])
    assert (tmp_path / "report.html").read_text() == "mine"


def test_a_failed_write_keeps_the_old_result_and_leaves_no_scraps(tmp_path):
    write(tmp_path, "report.html", "old")
    before = sorted(tmp_path.iterdir())

    def fail_halfway():
        with OutFolder(tmp_path).write("report.html") as scratch:
            scratch.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_halfway()
    assert sorted(tmp_path.iterdir()) == before
    assert (tmp_path / "report.html").read_text() == "old"


def test_a_full_disk_is_named_with_the_file_that_was_lost(tmp_path):
    with (
        pytest.raises(TaskgazeError, match=r"report\.html could not be written: No space left"),
        OutFolder(tmp_path).write("report.html"),
    ):
        Path("/dev/full").write_text("new")


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="not a writable folder"):
        OutFolder(tmp_path / "notes" / "inside")
