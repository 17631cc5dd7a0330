"""Prints a robot's next ten decisions with Cyclone DDS, on a machine that has no ROS.

Run `pip install cyclonedds`, then `python read_gaze_by_dds.py [NAMESPACE]`.
"""

import sys
from dataclasses import dataclass
from itertools import islice

from cyclonedds.domain import DomainParticipant
from cyclonedds.idl import IdlStruct, types
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic


@dataclass
class Header(IdlStruct):
    """`std_msgs/Header`, with its stamp laid flat."""

    sec: types.int32
    nanosec: types.uint32
    frame_id: str


@dataclass
class Gaze(IdlStruct, typename="taskgaze_msgs::msg::dds_::Gaze_"):
    """The leading fields of `taskgaze_msgs/Gaze`. A reader may leave out the rest."""

    header: Header
    stamp_s: types.float64
    pan_rad: types.float64
    tilt_rad: types.float64
    winner: str
    reason: str


if __name__ == "__main__":
    participant = DomainParticipant()
    topic = Topic(participant, "/".join(["rt", *sys.argv[1:], "gaze"]), Gaze)
    for gaze in islice(DataReader(participant, topic).take_iter(), 10):
        print(f"{gaze.stamp_s:.2f} s: pan {gaze.pan_rad:+.2f} rad for {gaze.winner}; {gaze.reason}")
