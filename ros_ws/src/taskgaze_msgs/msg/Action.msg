# One thing that an actuator can do. For `legs` the values are m/s forward and rad/s left.
#
# Written by `python -m taskgaze.ros.interfaces`.

string name
float64[] values
