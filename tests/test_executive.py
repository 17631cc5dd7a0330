import json

import pytest

from taskgaze import GazeController, Observation
from taskgaze.errors import InputError
from taskgaze.experiments.checking import check_settings
from taskgaze.records import TaskState
from taskgaze.scenario import load_scenario
from tests.tasks.tea import TEA_YAML, evidence

PLACES = {"kettle": 60, "box": 20, "cup": -20, "spoon": -60}
ROUNDS = "steps: {kettle: {duration_s: 2}, both: {needs: kettle, behaviours: [box, cup]}}"


@pytest.fixture
def robot(tmp_path):
    def write(task, **sections):
        (tmp_path / "task.yaml").write_text(task)
        tree = {
            "camera": {"width_px": 64, "height_px": 48, "hfov_deg": 20},
            "head": {
                "pan_limits_deg": [-90, 90],
                "tilt_limits_deg": [0, 0],
                "max_speed_deg_s": 900,
            },
            "behaviours": [
                {"type": "revisit", "name": n, "pan_deg": p, "every_s": 20}
                for n, p in PLACES.items()
            ],
            "arbiter": "most-to-gain",
        }
        (tmp_path / "robot.yaml").write_text(json.dumps(tree | sections))
        return tmp_path / "robot.yaml"

    return write


def test_behaviours_are_active_only_in_their_steps_or_throughout_if_in_none(robot):
    controller = GazeController.from_file(robot(ROUNDS, executive={"tasks": ["task.yaml"]}))
    gazes = [controller.step(Observation(stamp_s=stamp_s)) for stamp_s in (0, 1.9, 2, 7.1)]
    assert [
        (gaze.step, [name for name, bid in gaze.bids.items() if bid]) for gaze in gazes[1:]
    ] == [
        ("kettle", ["kettle", "spoon"]),
        ("both", ["box", "cup", "spoon"]),
        ("", ["spoon"]),
    ]


def test_check_finds_a_step_that_nothing_can_carry_out(robot):
    file = robot("steps: {boil: {behaviours: ketle}}", executive={"tasks": ["task.yaml"]})
    with pytest.raises(InputError, match=r"steps.boil.behaviours: .* Did you mean 'kettle'"):
        check_settings(load_scenario(file))
    with pytest.raises(InputError, match="'left hand' is not told how to do this step"):
        check_settings(load_scenario("sandwich", ["behaviours.left hand.steps={}"]))


def test_a_task_state_raises_the_next_objects_bid_until_another_comes(robot):
    file = robot(TEA_YAML)
    plain, told = GazeController.from_file(file), GazeController.from_file(file)
    plain.step(Observation(stamp_s=0))
    told.step(Observation(stamp_s=0, task_state=TaskState(stamp_s=0, next_objects={"cup": 0.5})))
    bids, gaze = plain.step(Observation(stamp_s=1)).bids, told.step(Observation(stamp_s=1))
    later = plain.step(Observation(stamp_s=4)).bids
    assert gaze.bids == pytest.approx({**bids, "cup": bids["cup"] + 0.5 * 9 * later["cup"]})
    assert gaze.winner == "cup"


def test_a_watcher_given_evidence_looks_to_what_is_needed_next(robot):
    controller = GazeController.from_file(robot(TEA_YAML, task_model={"task": "task.yaml"}))
    run = evidence(["boil", "bag"], 10)
    gazes = [controller.step(Observation(stamp_s=e.stamp_s, task_evidence=e)) for e in run]
    assert gazes[-1].recognised_step == "bag"
    assert gazes[-1].bids["cup"] > 2 * gazes[-1].bids["spoon"]
