# An agent's answer: its decision, and the pose that the guard lets the head take.
#
# Written by `python -m taskgaze.ros.interfaces`.

taskgaze_msgs/Gaze gaze
float64 pan_rad
float64 tilt_rad
