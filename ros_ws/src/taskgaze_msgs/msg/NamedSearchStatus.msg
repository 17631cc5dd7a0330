# One entry of a mapping.
#
# Written by `python -m taskgaze.ros.interfaces`.

string name
taskgaze_msgs/SearchStatus value
