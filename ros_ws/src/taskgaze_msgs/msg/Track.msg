# Where one object is believed to be, seen from the base.
#
# Written by `python -m taskgaze.ros.interfaces`.

string label
string id
float64 pan_rad
float64 tilt_rad
float64[] covariance_rad2
bool has_position_m
taskgaze_msgs/Measurement position_m
