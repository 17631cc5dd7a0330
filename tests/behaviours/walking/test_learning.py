import numpy as np
import pytest

from taskgaze import GazeController, InputError
from taskgaze.behaviours.walking.learning import PROBLEMS, SHIPPED_VALUES
from taskgaze.behaviours.walking.values import load_table, look_up
from taskgaze.scenario import load_scenario

STRAIGHT, LEFT, RIGHT = range(3)


@pytest.mark.parametrize(
    ("name", "state", "best"),
    [
        ("litter", (1.0, 0.0), STRAIGHT),
        ("litter", (1.2, 0.6), LEFT),
        ("obstacles", (1.2, 0.15), RIGHT),
        ("pavement", (0.9, 0.3), RIGHT),
        ("pavement", (-1.5, 0.0), LEFT),
    ],
)
def test_the_shipped_values_steer_the_right_way(name, state, best):
    assert look_up(load_table(SHIPPED_VALUES, name), np.array([state])).argmax() == best


def test_the_last_step_to_litter_is_worth_what_sampling_says():
    rng = np.random.default_rng(0)
    ends = np.exp(1j * rng.normal(0, 0.08, 10**5)) * (
        0.39 + rng.normal(0, 0.06, (10**5, 2)) @ (1, 1j)
    )
    by_sampling = 2 * np.mean(abs(ends - (0.3 + 0.3j)) < 0.3)
    q = look_up(load_table(SHIPPED_VALUES, "litter"), np.array([(0.3, 0.3)]))
    assert q[0, STRAIGHT] == pytest.approx(by_sampling, abs=0.1)


def test_train_reproduces_the_shipped_values_and_a_scenario_can_name_its_result(cli):
    trained = cli.folder / cli.json("train")["values"]
    for name in PROBLEMS:
        ours, shipped = load_table(trained, name), load_table(SHIPPED_VALUES, name)
        np.testing.assert_allclose(ours.q, shipped.q, atol=1e-4)
    GazeController(load_scenario("walk", [f"behaviours.litter.values={trained}"]))


@pytest.mark.parametrize(
    "content", [b"", b"not an archive", SHIPPED_VALUES.read_bytes()[:5000]], ids=len
)
def test_a_damaged_file_of_values_is_named(tmp_path, content):
    (file := tmp_path / "mine.npz").write_bytes(content)
    with pytest.raises(InputError, match=r"mine\.npz: holds no values for litter"):
        GazeController(load_scenario("walk", [f"behaviours.litter.values={file}"]))
