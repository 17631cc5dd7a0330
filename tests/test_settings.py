import pytest

from taskgaze import InputError
from taskgaze.scenario import load_scenario
from taskgaze.settings import override, parse_yaml

ROBOT = """\
# Tête à tête
camera: {width_px: 640, height_px: 480, hfov_deg: 60}
head:
  pan_limits_deg: [-90, 90]
  tilt_limits_deg: [0, 0]
  max_speed_deg_s: 120
behaviours:
  - pavement
"""


def load(tmp_path, content):
    file = tmp_path / "robot.yaml"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_scenario(file)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    saved = load(tmp_path, ROBOT.replace("\n", "\r\n").encode(encoding))
    assert saved == load(tmp_path, ROBOT)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("hfov_deg", "hfov", r"camera\.hfov: unknown key\. Did you mean 'hfov_deg'"),
        ("hfov_deg: 60", "hfov_deg: .nan", r"camera\.hfov_deg: should be a finite number"),
        ("640", "-640", r"camera\.width_px: should be greater than 0 \(it is -640\)"),
        ("120", "true", r"head\.max_speed_deg_s: give a number"),
        ("120", "120,5", r"head\.max_speed_deg_s: should be a valid number"),
        ("[-90, 90]", "[90, -90]", r"head\.pan_limits_deg: give the lower limit first"),
        ("  max_speed_deg_s: 120\n", "", r"head\.max_speed_deg_s: is required"),
        ("head:\n", "head:\n  max_speed_deg_s: 9\n", r'line 7: found duplicate key "max_speed'),
        ("  pan_", "\tpan_", "line 4: a tab"),
        ("# T", "version: 2\n# T", "version: should be 1"),
        ("pavement", "[" * 40 + "]" * 40, "nested deeper than the limit"),
        ("Tête", "x" * 300_000, "larger than the limit"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_named_with_its_file_and_place(tmp_path, right, wrong, message):
    with pytest.raises(InputError, match=rf"robot\.yaml: .*{message}"):
        load(tmp_path, ROBOT.replace(right, wrong))


def test_aliases_cannot_expand_without_bound(tmp_path):
    levels = [f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(12)]
    with pytest.raises(InputError, match="more than the limit"):
        load(tmp_path, "\n".join(["a0: &a0 [x]", *levels]))


def test_merges_cannot_expand_without_bound(tmp_path):
    levels = [f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}" for n in range(40)]
    with pytest.raises(InputError, match="more than the limit"):
        load(tmp_path, "\n".join(["a0: &a0 {x: 1}", *levels]))


def test_a_merge_shares_settings():
    tree = parse_yaml("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}", "file")
    assert tree["b"] == {"x": 1, "y": 3}


def test_another_encoding_is_named_as_the_cause(tmp_path):
    with pytest.raises(InputError, match="not UTF-8"):
        load(tmp_path, ROBOT.encode("cp1252"))


def test_assignments_reach_sections_bare_names_and_list_items():
    tree = {"arbiter": "fixed-priority", "behaviours": ["litter", {"type": "x", "name": "door"}]}
    override(
        tree, ["arbiter.a=1", "behaviours.litter.b=[1, 2]", "behaviours.door.c=no", "w.d=1e-3"]
    )
    assert tree == {
        "arbiter": {"type": "fixed-priority", "a": 1},
        "behaviours": [{"type": "litter", "b": [1, 2]}, {"type": "x", "name": "door", "c": "no"}],
        "w": {"d": 0.001},
    }


@pytest.mark.parametrize("assignment", ["steps", "=3", "a..b=1", "list.7=1", "number.x=1"])
def test_a_malformed_assignment_is_refused(assignment):
    with pytest.raises(InputError, match="--set"):
        override({"list": [1], "number": 2}, [assignment])


def test_a_no_break_space_in_a_name_is_a_space(tmp_path):
    robot = ROBOT + "  - {type: track, label: red ball}\n"
    pasted = load(tmp_path, robot.replace("red ball", "red\xa0ball").encode())
    assert pasted.behaviours == load(tmp_path, robot.encode()).behaviours
