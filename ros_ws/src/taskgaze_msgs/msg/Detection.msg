# Something that a detector found, at the centre of its box.
#
# Written by `python -m taskgaze.ros.interfaces`.

string label
float64 u_px
float64 v_px
bool has_id
string id
float64 width_px
float64 height_px
float64 score
