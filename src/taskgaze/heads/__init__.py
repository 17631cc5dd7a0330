"""Moving a pan-tilt head: the guard, the servo loop, and one file for each driver."""

from taskgaze.heads.guard import Guard
from taskgaze.heads.protocols import DriverSettings, HeadDriver, HeadError
from taskgaze.plugins import Registry

__all__ = ["DRIVERS", "DriverSettings", "Guard", "HeadDriver", "HeadError"]

DRIVERS: Registry[HeadDriver] = Registry(
    "driver",
    "taskgaze.drivers",
    {
        "dynamixel": "taskgaze.heads.dynamixel:DynamixelHead",
        "feetech": "taskgaze.heads.feetech:FeetechHead",
        "onvif": "taskgaze.heads.onvif:OnvifHead",
        "ptu": "taskgaze.heads.ptu:PtuHead",
        "ros2_control": "taskgaze.ros.ros2_control:Ros2ControlHead",
        "virtual": "taskgaze.heads.virtual:VirtualHead",
        "visca": "taskgaze.heads.visca:ViscaHead",
    },
    DriverSettings,
)
