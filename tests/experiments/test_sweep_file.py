import pytest

from taskgaze import TaskgazeError
from taskgaze.experiments.sweep.plan import load_sweep
from taskgaze.experiments.sweep.store import open_store

PLAIN = "scenario: walk-paper\narbiters: [random]\n"


@pytest.fixture
def load(tmp_path):
    def write_and_load(text):
        (tmp_path / "grid.yaml").write_text(text)
        return load_sweep(tmp_path / "grid.yaml")

    return write_and_load


def test_the_grid_is_every_combination_and_named_levels_set_several_keys(load):
    sweep = load(
        PLAIN + "seeds: [3, 4]\nset: {world.steps: 9}\ngrid:\n"
        "  noise: {low: {world.heading_noise_rad: 0.01, world.position_noise_m: 0.02}, usual: {}}\n"
        "  behaviours.litter.importance: [1, 2.5]\n"
    )
    assert [tuple(point.levels.values()) for point in sweep.points] == [
        ("low", "1"),
        ("low", "2.5"),
        ("usual", "1"),
        ("usual", "2.5"),
    ]
    scenario = sweep.points[1].cells["random"].scenario
    noise = {"heading_noise_rad": 0.01, "position_noise_m": 0.02}
    assert scenario.world.options == {"steps": 9, **noise}
    assert scenario.behaviours[2].options["importance"] == 2.5
    assert sweep.points[2].cells["random"].scenario.world.options == {"steps": 9}
    assert sweep.size == 4 * 2 * 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN + "episode: 5", "episode: unknown key. Did you mean 'episodes'?"),
        (PLAIN + "seeds: 5", "seeds: give a list in square brackets"),
        (PLAIN + "seeds: [1, 1]", "1 is there twice"),
        (PLAIN + "grid: {world.stepz: [1]}", "world.stepz: unknown key. Did you mean 'steps'?"),
        (PLAIN + "grid: {world.steps: [5, 0]}", "with random, world.steps 0: "),
        (PLAIN + "grid: {world: {steps: [5]}}", "give world a list on one dotted key"),
        (PLAIN + "grid: {world.steps: []}", "give world.steps a list"),
        (PLAIN + "grid: {seed: [1, 2]}", "'seed' cannot be an axis"),
        (PLAIN + "grid: {arbiter.type: [oracle]}", "list it under arbiters"),
        (
            PLAIN + "set: {world.steps: 5}\ngrid: {a: {b: {world.steps: 6}}, world.steps: [7]}",
            "two",
        ),
        (PLAIN + "baseline: oracle", "baseline: is not one of the arbiters"),
        (PLAIN + "episodes: 1000001", "exceeds the limit"),
        (PLAIN + "grid: {" + ", ".join(f"k{n}: [0, 1]" for n in range(99)) + "}", "the limit"),
        ("scenario: wlak\narbiters: [random]", "scenario: Unknown scenario 'wlak'"),
        ("scenario: walk\narbiters: [random, random]", "give each its own name"),
        ("scenario: walk\narbiters: [radnom]", "Did you mean 'random'?"),
    ],
)
def test_a_mistake_is_named_before_anything_is_played(load, text, message):
    with pytest.raises(TaskgazeError, match=r"grid\.yaml: ") as error:
        load(text)
    assert message in str(error.value)


def test_a_password_is_not_a_levels_name(load):
    sweep = load(PLAIN + "grid: {camera.source: ['rtsp://me:hunter2@camera/1']}")
    assert sweep.points[0].levels == {"camera.source": "rtsp://***@camera/1"}


def test_a_changed_setting_or_named_file_makes_a_new_cell(load, tmp_path):
    def key(text=""):
        arbiter = "{type: lookahead, watching_policy: mine.npz}"
        return (
            load(f"scenario: watch\narbiters: [{arbiter}]\n{text}").points[0].cells["lookahead"].key
        )

    (tmp_path / "mine.npz").write_text("before")
    first = key()
    assert key("episodes: 7\nseeds: [2]") == first != key("set: {world.people: 2}")
    (tmp_path / "mine.npz").write_text("after")
    assert key() != first


def test_someone_elses_file_is_not_taken_for_progress(tmp_path):
    (file := tmp_path / "progress.sqlite").write_text("my notes")
    with pytest.raises(TaskgazeError, match="Move it"), open_store(file):
        pass
    assert file.read_text() == "my notes"


def test_check_understands_a_sweep(cli):
    (cli.folder / "grid.yaml").write_text(PLAIN + "grid: {world.steps: [5, 6]}")
    assert cli.json("check", "grid.yaml")["episodes"] == 200
