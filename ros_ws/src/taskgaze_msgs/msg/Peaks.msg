# The priority map's peaks in the frame with that stamp.
#
# Written by `python -m taskgaze.ros.interfaces`.

std_msgs/Header header
float64 stamp_s
taskgaze_msgs/Peak[] peaks
