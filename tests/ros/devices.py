"""The parts of a robot that other people's nodes provide, written from their documents."""

import time
from collections import deque
from math import cos, radians, sin, tan

import cv2
import numpy as np
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory
from vision_msgs.msg import Detection2D, ObjectHypothesisWithPose

from taskgaze.ros.images import image_message
from taskgaze.ros.messages import header, stamp_of
from tests.ros.rig import BEST_EFFORT

FIXED = {"pan_limits_deg": [0, 0], "tilt_limits_deg": [0, 0]}


def robot(camera=(), head=(), behaviours=None):
    return {
        "camera": {"width_px": 160, "height_px": 120, "hfov_deg": 60, **dict(camera)},
        "head": {
            "pan_limits_deg": [-100, 100],
            "tilt_limits_deg": [-30, 45],
            "max_speed_deg_s": 120,
            "height_m": 1.0,
            **dict(head),
        },
        "behaviours": behaviours or [{"type": "track", "label": "red ball", "count": 1}],
    }


def ball_picture(size_px, ball_rad, pose_rad):
    """A red ball in that direction, through a pinhole with a 60° view at that pose."""
    pan, (_, tilt), (_, head_tilt) = ball_rad[0] - pose_rad[0], ball_rad, pose_rad
    x, y, z = cos(tilt) * cos(pan), cos(tilt) * sin(pan), sin(tilt)
    depth, up = x * cos(head_tilt) + z * sin(head_tilt), z * cos(head_tilt) - x * sin(head_tilt)
    width, height = size_px
    rgb = np.full((height, width, 3), 128, np.uint8)
    if depth > 0.5:
        focal = width / 2 / tan(radians(30))
        centre = (width - 1) / 2 - focal * y / depth, (height - 1) / 2 - focal * up / depth
        centre_16ths = [round(16 * each) for each in centre]
        cv2.circle(rgb, centre_16ths, 16 * width // 30, (220, 0, 0), -1, shift=4)
    return rgb


def box(u_px, v_px, scores, hint=""):
    found = Detection2D(id=hint)
    found.bbox.center.position.x, found.bbox.center.position.y = u_px, v_px
    found.bbox.size_x, found.bbox.size_y = 40.0, 80.0
    for class_id, score in scores.items():
        found.results.append(result := ObjectHypothesisWithPose())
        result.hypothesis.class_id, result.hypothesis.score = class_id, score
    return found


class BallCamera:
    """A best-effort camera on the head. Each frame is stamped truly, but arrives `delay_s` late."""

    def __init__(self, rig, ball_deg, delay_s, size_px=(160, 120)):
        self.ball_rad, self.plugged_in, self.head_is_gone = np.radians(ball_deg), True, False
        self._delay_s, self._size_px, self._poses = delay_s, size_px, deque(maxlen=100)
        self._publisher = rig.node.create_publisher(Image, "camera/image_raw", BEST_EFFORT)
        rig.node.create_subscription(JointState, "joint_states", self._note, BEST_EFFORT)
        rig.repeat(self._send, 1 / 30)

    def _note(self, joints):
        self._poses.append((stamp_of(joints), tuple(joints.position)))

    def _send(self):
        due = [each for each in list(self._poses) if each[0] <= time.time() - self._delay_s]
        if self.plugged_in and due:
            stamp_s, pose_rad = due[-1]
            if self.head_is_gone:  # so it stands still, and no pose gives the time
                stamp_s = time.time() - self._delay_s
            rgb = ball_picture(self._size_px, self.ball_rad, pose_rad)
            self._publisher.publish(image_message(rgb, header(stamp_s)))


class Controller:
    """ros2_control: a joint state broadcaster, with a trajectory or a position controller.

    Attributes:
        refusals: Why each refused command was refused. The real ones only log that.
    """

    def __init__(self, rig, interface, start_rad):
        self.joints, self.active = list(start_rad), True
        self.refusals, self.commands, self.trace = [], 0, []
        self._move = (0.0, 1.0, dict(start_rad), dict(start_rad))
        self._publisher = rig.node.create_publisher(JointState, "joint_states", 10)
        if interface == "trajectory":
            rig.node.create_subscription(JointTrajectory, "neck/joint_trajectory", self._follow, 1)
        else:
            rig.node.create_subscription(Float64MultiArray, "neck/commands", self._jump, 1)
        rig.repeat(self._broadcast, 0.01)

    @property
    def positions_rad(self):
        started_s, duration_s, start, end = self._move
        share = min((time.monotonic() - started_s) / duration_s, 1.0)
        return {name: start[name] + share * (end[name] - start[name]) for name in start}

    def push_to(self, positions_rad):
        self._move = (0.0, 1.0, positions_rad, positions_rad)

    def _follow(self, trajectory):
        (point,) = trajectory.points
        duration_s = point.time_from_start.sec + point.time_from_start.nanosec / 1e9
        rules = {
            "unknown or missing joints": sorted(trajectory.joint_names) != sorted(self.joints),
            "a stamp that may be past": stamp_of(trajectory) != 0,
            "a step with no ramp": duration_s <= 0,
            "a final velocity": any(point.velocities),
            "an effort": len(point.effort) > 0,
        }
        broken = [rule for rule, is_broken in rules.items() if is_broken]
        self._start(
            dict(zip(trajectory.joint_names, point.positions, strict=True)), duration_s, broken
        )

    def _jump(self, command):
        broken = ["a wrong length"] * (len(command.data) != len(self.joints))
        self._start(dict(zip(self.joints, command.data, strict=False)), 1e-9, broken)

    def _start(self, goal_rad, duration_s, broken):
        self.commands += 1
        self.refusals += broken
        if not broken:  # a new move starts from the measured state
            self._move = (time.monotonic(), duration_s, self.positions_rad, goal_rad)

    def _broadcast(self):
        if self.active:
            self.trace.append(positions := self.positions_rad)
            listed = {"wheel": float("nan"), **dict(reversed(positions.items())), "arm": 1.0}
            self._publisher.publish(
                JointState(header=header(time.time()), name=[*listed], position=[*listed.values()])
            )
