# Another program's wish to know where something is.
#
# Written by `python -m taskgaze.ros.interfaces`.

string id
string label
float64 importance
