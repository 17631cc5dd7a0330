from contextlib import closing

import numpy as np
import pytest

from taskgaze import InputError, Track
from taskgaze.experiments.episode import LocalAgent, build_world, play
from taskgaze.geometry.view import View
from taskgaze.scenario import Stream, load_scenario
from taskgaze.worlds.watch.cast import Cast
from taskgaze.worlds.watch.crowd import Person, gather
from taskgaze.worlds.watch.score import Score

REAL_ROBOT = """
camera: {width_px: 640, height_px: 480, hfov_deg: 70, rate_hz: 8, source: 99, detector: outside}
head:
  pan_limits_deg: [-20, 100]
  tilt_limits_deg: [0, 0]
  max_speed_deg_s: 90
  driver: {type: dynamixel, port: /no/such/port, pan_id: 1, tilt_id: 2}
behaviours:
  - {type: track, label: cat, count: 1}
  - {type: track, label: forklift, count: 1}
"""


def episode(*assignments, arbiter="lookahead", shown=False, on_step=None):
    scenario = load_scenario("watch", ["world.duration_s=12", *assignments]).with_arbiter(arbiter)
    with closing(build_world(scenario, 0, shown=shown)) as world:
        return play(world, LocalAgent(scenario, 0), on_step)


def cast_of(*assignments):
    return Cast.of(load_scenario("watch", assignments).context(0, Stream.WORLD))


def test_people_move_at_the_stated_speed_and_use_the_door():
    cast = cast_of()
    crowd = gather(cast, 20, 40, 300, np.random.default_rng(0))
    bearings_deg = np.degrees([each.places(np.arange(0, 300, 0.1))[:, 0] for each in crowd])
    assert np.sqrt(np.nanmean((np.diff(bearings_deg) / 0.1) ** 2)) == pytest.approx(10, rel=0.1)
    assert np.degrees([each.knots[0, 1] for each in crowd[20:]]) == pytest.approx(70)
    left = [each.knots[-1, 1] for each in crowd if each.knots[-1, 0] < 300]
    assert len(left) > 100
    assert np.degrees(left) == pytest.approx(70)


def test_a_belief_serves_one_person_of_its_own_label():
    cast = cast_of()
    early, late = (Person(cast.kinds[0], np.array([[start_s, 0, 4]])) for start_s in (0, 1))
    score, view = Score(cast, [early, late], 0.5), View(load_scenario("watch").camera.lens, 1.2, 0)

    def reward(truth_deg, *tracks):
        truth_rad = np.radians([(pan, 0) for pan in truth_deg])
        beliefs = [Track(label, "", np.radians(pan), 0, ()) for label, pan in tracks]
        return score.add(truth_rad, beliefs, view)

    assert reward([0, np.nan], ("person", 7.9)) == 0
    assert reward([0, 40], ("person", 8.1), ("cat", 40)) == -3
    assert reward([0, 10], ("person", 3), ("person", -5)) == 0
    assert reward([0, 2], ("person", 1)) == -1.5
    totals = score.totals()
    assert (totals["miss_share"], totals["time_to_notice_s"]) == pytest.approx((3 / 7, 0.5))


def test_the_oracle_misses_next_to_nothing_and_a_run_repeats():
    assert episode(arbiter="oracle").totals["miss_share"] < 0.01
    assert episode().summary() == episode().summary()
    assert 0.02 < episode().totals["miss_share"] < 0.4


def test_frames_are_late_and_carry_the_pose_of_their_capture():
    frames = []
    episode("camera.delay_s=0.3", arbiter="patrol", on_step=lambda _, seen: frames.append(seen))
    assert frames[9].stamp_s == pytest.approx(0.7)
    assert np.degrees(frames[9].pan_rad) == pytest.approx(120 * (0.7 - 0.04))


def test_a_rendered_person_is_found_where_they_are():
    only_tracking = "behaviours=[{type: track, label: person, count: 1}]"
    played = episode(only_tracking, "world.duration_s=8", shown=True)
    assert all(step.reward == 0 for step in played.steps[30:])


@pytest.mark.parametrize("assignment", ["world.people=0", "behaviours.track.speed_deg_s=0"])
def test_an_empty_or_frozen_room_runs(assignment):
    assert np.isfinite(list(episode(assignment).summary().values())).all()


def test_too_large_an_episode_is_refused():
    with pytest.raises(InputError, match="limit"):
        episode("world.people=200", "world.duration_s=3600")


def test_a_real_robots_file_runs_with_no_device(cli, tmp_path):
    (tmp_path / "robot.yaml").write_text(REAL_ROBOT)
    result = cli.json("run", "robot.yaml", "--world", "watch", "--set", "world.duration_s=4")
    assert result["steps"] == 32
    assert result["miss_share"] < 0.5
    assert (tmp_path / "out/robot/video.mp4").stat().st_size > 10_000
