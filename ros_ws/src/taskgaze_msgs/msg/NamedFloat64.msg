# One entry of a mapping.
#
# Written by `python -m taskgaze.ros.interfaces`.

string name
float64 value
