# One decision.
#
# Attributes:
#     stamp_s: The stamp of the observation that it answers.
#     pan_rad: Where the head should point, within its limits and before the guard's ramp.
#     tilt_rad: Likewise.
#     winner: The behaviour that the look serves.
#     reason: Why it won, in a line.
#     bids: The reward a second that each active behaviour expects to lose by not looking.
#     actions: What each actuator should do.
#     tracks: The objects that the behaviours know of.
#     requests: How each of the observation's requests stands, by id.
#     searches: Likewise for its searches; one that the file asks for goes by its label.
#     step: The step that the executive is on; empty if it has none.
#     recognised_step: The step that the task model last reported.
#
# Written by `python -m taskgaze.ros.interfaces`.

std_msgs/Header header
float64 stamp_s
float64 pan_rad
float64 tilt_rad
string winner
string reason
taskgaze_msgs/NamedFloat64[] bids
taskgaze_msgs/NamedAction[] actions
taskgaze_msgs/Track[] tracks
taskgaze_msgs/NamedRequestStatus[] requests
taskgaze_msgs/NamedSearchStatus[] searches
string step
string recognised_step
