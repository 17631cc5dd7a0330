import json
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest

from tests.priority.displays import POP_OUTS, clutter, display, finds, room_view, with_visitor


def save(file, rgb):
    file.parent.mkdir(exist_ok=True)
    PIL.Image.fromarray(rgb).save(file)
    return file


def test_a_batch_keeps_every_stem_apart_and_outlives_a_bad_file(cli, tmp_path):
    shapes = {"a/x.png": (30, 40), "b/X.jpg": (50, 40), "b/x-2.png": (20, 90)}
    for name, shape in shapes.items():
        save(tmp_path / name, clutter(0, shape))
    (tmp_path / "cut.png").write_bytes((tmp_path / "a/x.png").read_bytes()[:60])
    result = cli("map", "cut.png", *shapes, "--model", "itti-koch", "--out", "maps", "--json")
    assert result.returncode == 1
    assert "cut.png: truncated" in result.stderr
    written = json.loads(result.stdout)["maps"]
    assert list(written.values()) == ["maps/x.npy", "maps/X-3.npy", "maps/x-2.npy"]
    for name, shape in shapes.items():
        priority = np.load(file := tmp_path / written[name])
        assert (priority.shape, priority.sum()) == (shape, pytest.approx(1))
        assert PIL.Image.open(file.with_suffix(".png")).size == shape[::-1]


def test_an_input_is_never_replaced_by_its_overlay(cli, tmp_path):
    before = save(tmp_path / "x.png", clutter(0)).read_bytes()
    assert "x.png would be replaced" in cli.error("map", "x.png", "--out", ".")
    assert (tmp_path / "x.png").read_bytes() == before


def test_frames_of_a_video_show_what_moved(cli, tmp_path):
    room = clutter(5, (400, 720))
    save(tmp_path / "0.png", room_view(room, 0)[0])
    save(tmp_path / "1.png", room_view(with_visitor(room, 0), 0)[0])
    cli.output("map", "0.png", "1.png", "--video", "--out", "maps")
    assert finds(np.load(tmp_path / "maps/1.npy"), (160, 120))


def test_a_scanpath_starts_at_the_centre_and_goes_to_the_odd_one(cli, tmp_path):
    image, odd_px = display(*POP_OUTS["orientation"], 0)
    save(tmp_path / "x.png", image)
    first, second, _ = cli.json("scanpath", "x.png", "--fixations", 3, "--out", "o")["fixations"]
    assert first == {"x_px": 319.5, "y_px": 239.5, "duration_s": pytest.approx(0.2, abs=0.05)}
    assert [second["x_px"], second["y_px"]] == pytest.approx(odd_px, abs=20)
    assert PIL.Image.open(tmp_path / "o/x-scanpath.png").size == (640, 480)


def test_a_classic_map_imports_nothing_slow():
    code = (
        "import sys, numpy, taskgaze.cli.main\n"
        "from taskgaze.priority import load_model\n"
        "for name in 'itti-koch gbvs aim bms sun judd statistical'.split():\n"
        "    load_model(name)(numpy.zeros((9, 9, 3), 'uint8'))\n"
        "print(*{'numba', 'scipy', 'torch', 'matplotlib'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", code]).strip()
