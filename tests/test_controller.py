import logging
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from taskgaze import Detection, GazeController, InputError, Observation
from taskgaze.records import Measurement

NOISE = np.eye(2) * 1e-3
LITTER_ON_THE_LEFT = {"litter": [Measurement((1.2, 0.6), NOISE)], "obstacles": []}


@pytest.fixture
def controller():
    return GazeController.from_file("walk-paper", arbiter="most-to-gain")


def test_importing_taskgaze_and_its_command_line_loads_nothing_heavy():
    heavy = {"numpy", "pydantic", "cv2", "numba", "torch", "rclpy", "matplotlib"}
    code = f"import sys, taskgaze.cli.main; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_legs_take_the_best_sum_of_values(controller):
    seen = Observation(stamp_s=0.0, measurements=LITTER_ON_THE_LEFT)
    assert controller.step(seen).actions["legs"].name == "left"
    controller.reset()
    guarded = {**LITTER_ON_THE_LEFT, "obstacles": [Measurement((1.0, 0.45), NOISE)]}
    assert controller.step(replace(seen, measurements=guarded)).actions["legs"].name != "left"


def test_importance_scales_values_and_zero_switches_a_behaviour_off(controller):
    guarded = {**LITTER_ON_THE_LEFT, "obstacles": [Measurement((1.0, 0.45), NOISE)]}
    changes = {"litter": 50.0, "pavement": 0.0}
    gaze = controller.step(Observation(stamp_s=0.0, measurements=guarded, importances=changes))
    assert gaze.actions["legs"].name == "left"
    assert set(gaze.bids) == {"litter", "obstacles"}


def test_doubling_every_importance_doubles_every_bid(controller):
    plain = controller.step(Observation(stamp_s=0.0))
    controller.reset()
    doubled = controller.step(Observation(stamp_s=0.0, importances=dict.fromkeys(plain.bids, 2.0)))
    assert doubled.bids == pytest.approx({name: 2 * bid for name, bid in plain.bids.items()})


def test_with_everything_switched_off_nothing_moves(controller):
    off = dict.fromkeys(controller.importances, 0.0)
    gaze = controller.step(Observation(stamp_s=0.0, importances=off))
    assert (gaze.winner, gaze.actions) == ("", {})


@pytest.mark.parametrize("changes", [{"litter": 2.0, "liter": 1.0}, {"litter": float("nan")}])
def test_a_bad_importance_changes_nothing(controller, changes):
    with pytest.raises(InputError, match="litter"):
        controller.step(Observation(stamp_s=0.0, importances=changes))
    assert controller.importances["litter"] == 1.0


@pytest.mark.parametrize("stamp_s", [10.0, 9.5])
def test_a_repeated_or_overtaken_frame_gets_the_last_answer(controller, stamp_s):
    last = controller.step(Observation(stamp_s=10.0))
    assert controller.step(Observation(stamp_s=stamp_s, measurements=LITTER_ON_THE_LEFT)) == last


def test_a_clock_that_jumps_back_starts_afresh_with_one_log_line(controller, caplog):
    controller.step(Observation(stamp_s=40.0, measurements=LITTER_ON_THE_LEFT))
    with caplog.at_level(logging.WARNING):
        gazes = [controller.step(Observation(stamp_s=stamp_s)) for stamp_s in (10.0, 10.3)]
    assert [gaze.stamp_s for gaze in gazes] == [10.0, 10.3]
    assert "litter" not in {track.label for track in gazes[0].tracks}
    assert len([each for each in caplog.records if each.name != "taskgaze.jit"]) == 1


def test_records_refuse_what_is_not_a_number():
    with pytest.raises(InputError, match=r"Observation\.pan_rad is nan"):
        Observation(stamp_s=0.0, pan_rad=float("nan"))
    with pytest.raises(InputError, match=r"Detection\.u_px is inf"):
        Detection(label="person", u_px=float("inf"), v_px=0.0)
