import json
from contextlib import closing
from math import radians, tan

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from taskgaze import InputError
from taskgaze.cameras import CameraError
from taskgaze.cameras.calibration import calibrate
from taskgaze.cameras.motion_fit import Sweep, fit_motion
from taskgaze.heads.mount import MountedHead
from taskgaze.robot import CameraSettings, HeadSettings
from taskgaze.settings import parse_yaml
from tests.cameras.rtsp_server import RtspCamera
from tests.cameras.scenes import CameraOnHead, Wall
from tests.heads.rigs import Rig

CAMERA = CameraSettings(width_px=320, height_px=240, hfov_deg=60)
HEAD = HeadSettings(pan_limits_deg=(-90, 90), tilt_limits_deg=(-30, 45), max_speed_deg_s=120)


def sweep(hfov_deg=60, delay_s=0.1, mounting=((1, 0), (0, 1)), tilt_deg=0, tilt_moves=True):
    """Noisy corners, a tenth of them on something that drifts."""
    rng, knots_s = np.random.default_rng(1), np.arange(9) * 0.45
    pans, tilts = [0, 0, 5, -5, 0, 0, 0, 0, 0], np.array([0, 0, 0, 0, 0, 5, -5, 0, 0]) * tilt_moves

    def poses_deg(times_s):
        return np.c_[
            np.interp(times_s, knots_s, pans), np.interp(times_s, knots_s, tilts) + tilt_deg
        ]

    frames_s, readings_s = np.arange(0, 5.5, 1 / 30), np.arange(-1, 5.6, 0.02)
    true_deg = poses_deg(frames_s - delay_s) @ np.transpose(mounting)
    turns = Rotation.from_euler("YX", true_deg * (-1, 1), degrees=True).as_matrix()
    focal_px = 160 / tan(radians(hfov_deg / 2))
    rays = np.c_[rng.uniform(-90, 90, (40, 2)), np.full(40, focal_px)] @ turns[0].T @ turns
    points_px = focal_px * rays[..., :2] / rays[..., 2:] + (159.5, 119.5)
    points_px[1:] += rng.normal(0, 0.3, points_px[1:].shape)
    points_px[:, :4, 0] += 8 * frames_s[:, None]
    return Sweep(frames_s, points_px, np.c_[readings_s, np.radians(poses_deg(readings_s))])


@pytest.mark.parametrize(
    ("hfov_deg", "delay_s", "signs", "tilt_deg"),
    [
        (60, 0.0, (1, 1), 0),
        (35, 0.2, (-1, 1), 25),
        (100, 1.3, (1, -1), -20),
        (75, 0.06, (-1, -1), 0),
    ],
)
def test_the_fit_recovers_the_signs_the_view_and_the_delay(hfov_deg, delay_s, signs, tilt_deg):
    found = fit_motion(
        sweep(hfov_deg, delay_s, np.diag(signs), tilt_deg), CAMERA.lens, (True, True)
    )
    assert found.signs == signs
    assert found.hfov_deg == pytest.approx(hfov_deg, abs=0.5)
    assert found.delay_s == pytest.approx(delay_s, abs=0.004)


def test_one_moving_axis_is_enough():
    found = fit_motion(sweep(70, tilt_moves=False), CAMERA.lens, (True, False))
    assert (found.signs, found.hfov_deg) == ((1, 1), pytest.approx(70, abs=0.5))


@pytest.mark.parametrize(
    ("mounting", "cause"),
    [
        (((0, 1), (1, 0)), "swapped"),
        (((0, 0), (0, 0)), "does not follow the head"),
        (((1, 0), (0, 0)), "does not move with tilt"),
    ],
)
def test_a_wrong_mounting_is_named(mounting, cause):
    with pytest.raises(CameraError, match=cause):
        fit_motion(sweep(mounting=mounting), CAMERA.lens, (True, True))


def test_the_command_prints_the_lines_for_a_reversed_head_with_a_stream(cli):
    rig, wall = Rig.plug_in("ptu", cli.folder), Wall(hfov_deg=72)
    with closing(RtspCamera(lambda: wall.view(-rig.pose_deg[0], rig.pose_deg[1]))) as server:
        camera = {"width_px": 320, "height_px": 240, "hfov_deg": 60, "source": server.address}
        robot = {"camera": camera, "head": rig.section(tilt_sign=-1), "behaviours": ["explore"]}
        (cli.folder / "robot.yaml").write_text(json.dumps(robot))
        lines = parse_yaml(cli.output("head", "calibrate", "robot.yaml"), "the output")
    rig.wire.unplug()
    assert lines["head"] == {"driver": {"pan_sign": -1, "tilt_sign": 1}}
    assert lines["camera"]["hfov_deg"] == pytest.approx(72, abs=3)
    assert rig.pose_deg == pytest.approx((0, 0), abs=1)


def test_a_blank_scene_is_named_before_any_move():
    rig = CameraOnHead(Wall(), delay_s=0)
    rig.wall.texture[:] = 90
    with pytest.raises(CameraError, match="too little detail"):
        calibrate(CAMERA, HEAD, rig, MountedHead(HEAD, rig.driver))
    assert len(rig.moves) == 1


def test_the_virtual_head_cannot_be_calibrated():
    with pytest.raises(InputError, match="a head that turns"):
        calibrate(CAMERA.model_copy(update={"source": 0}), HEAD)
