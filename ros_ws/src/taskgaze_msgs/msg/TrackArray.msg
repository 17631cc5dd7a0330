# Every object that the behaviours know of, seen from the base.
#
# Written by `python -m taskgaze.ros.interfaces`.

std_msgs/Header header
float64 stamp_s
taskgaze_msgs/Track[] tracks
