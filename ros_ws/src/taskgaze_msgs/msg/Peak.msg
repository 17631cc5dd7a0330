# A place that stands out in a priority map, fixed to the world because maps may come late.
#
# Written by `python -m taskgaze.ros.interfaces`.

float64 bearing_rad
float64 tilt_rad
float64 strength
