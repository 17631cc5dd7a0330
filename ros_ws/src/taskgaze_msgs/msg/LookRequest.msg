# Another program's wish that the head point somewhere, given as a direction from the base.
#
# Written by `python -m taskgaze.ros.interfaces`.

string id
float64 pan_rad
float64 tilt_rad
float64 importance
float64 hold_s
