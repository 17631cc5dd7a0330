# A search's state. The direction, from the base, means something only once it is found.
#
# Written by `python -m taskgaze.ros.interfaces`.

string label
string state
float64 searched_share
float64 pan_rad
float64 tilt_rad
