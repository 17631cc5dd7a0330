# What can be observed of someone at work. None is evidence that is missing.
#
# Written by `python -m taskgaze.ros.interfaces`.

std_msgs/Header header
float64 stamp_s
bool has_gaze_object
string gaze_object
bool has_reaching
bool reaching
bool has_hand_is_quick
bool hand_is_quick
