# A routine's estimate in the base frame, in SI units; its label says what the entries are.
#
# Written by `python -m taskgaze.ros.interfaces`.

float64[] value
float64[] covariance
