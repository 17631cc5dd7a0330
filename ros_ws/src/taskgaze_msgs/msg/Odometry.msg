# The base's pose by dead reckoning: smooth from step to step, but drifting.
#
# Written by `python -m taskgaze.ros.interfaces`.

float64 x_m
float64 y_m
float64 yaw_rad
