"""The `head` node: the base's commands and stop, and a head that belongs to ros2_control."""

import time
from math import radians

import pytest
from geometry_msgs.msg import Twist, TwistStamped
from sensor_msgs.msg import JointState

from taskgaze.health import Level
from taskgaze.records import Action, Gaze
from taskgaze.ros.messages import message_class, to_message
from tests.ros.devices import Controller, robot
from tests.ros.rig import wait_for

NAN = float("nan")


def gaze_sender(rig):
    publisher = rig.node.create_publisher(message_class(Gaze), "gaze", 1)

    def send(pan_rad=0.0, tilt_rad=0.0, legs=None, stamp_s=None):
        gaze = Gaze(
            stamp_s=stamp_s or time.time(),
            pan_rad=pan_rad,
            tilt_rad=tilt_rad,
            winner="test",
            actions={"legs": Action("walk", legs)} if legs else {},
        )
        publisher.publish(to_message(gaze))

    return send


def test_the_base_moves_only_while_new_decisions_steer_it(rig):
    rig.write(robot())
    rig.start("head")
    send, twists = gaze_sender(rig), rig.collect(Twist, "cmd_vel")
    joints = rig.collect(JointState, "joint_states")

    def velocity():
        return twists and (twists[-1].linear.x, twists[-1].angular.z)

    def walk():
        wait_for(lambda: velocity() == (0.5, -0.2), lambda: send(legs=(0.5, -0.2)))

    wait_for(lambda: joints and joints[-1].position[0] == radians(100), lambda: send(9.0))
    assert not twists
    for fault in (
        lambda: None,
        lambda: send(),
        lambda: send(NAN, legs=(NAN, 0.0)),
        lambda: send(legs=(0.5, -0.2), stamp_s=1.0),
    ):
        walk()
        wait_for(lambda: velocity() == (0, 0), fault)
    walk()
    assert rig.stop("head") == 0
    wait_for(lambda: velocity() == (0, 0))


def test_ros2_control_keeps_its_joint_states_and_its_loss_stops_the_base(rig):
    driver = {"type": "ros2_control", "controller": "neck", "pan_joint": "yaw", "tilt_joint": "nod"}
    rig.write(robot(head={"driver": driver}))
    rig.start("head", stamped_twist=True, stop_after_s=10.0)
    neck = Controller(rig, "trajectory", {"yaw": 0.3, "nod": 0.0})
    send, twists = gaze_sender(rig), rig.collect(TwistStamped, "cmd_vel")

    def walk():
        send(-0.2, 0.1, legs=(0.5, 0.0))

    wait_for(lambda: neck.positions_rad == pytest.approx({"yaw": -0.2, "nod": 0.1}), walk)
    assert rig.node.count_publishers("joint_states") == 1
    assert wait_for(lambda: twists)[0].header.frame_id == "base_link"
    neck.active = False
    wait_for(lambda: twists[-1].twist.linear.x == 0, walk)
    assert rig.wait_until_says("head", "joint_state_broadcaster") == Level.ERROR
    neck.active = True
    wait_for(lambda: twists[-1].twist.linear.x == 0.5, walk)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [({"stop_after_s": 99.0}, "Parameter stop_after_s"), ({"file": ""}, "-p file:=robot.yaml")],
)
def test_a_wrong_parameter_gets_one_message(rig, parameters, cause):
    rig.write(robot())
    rig.start("head", **parameters)
    assert rig.stop("head", None) == 1
    (line,) = rig.log("head").splitlines()
    assert cause in line
