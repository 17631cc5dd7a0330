# A request's state, and the angle that the head still has to turn for it.
#
# Written by `python -m taskgaze.ros.interfaces`.

string state
float64 error_rad
