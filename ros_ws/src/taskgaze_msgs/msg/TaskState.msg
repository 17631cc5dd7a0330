# How far someone has got with a task, as the task model infers it.
#
# Attributes:
#     stamp_s: The stamp of the evidence that it answers.
#     step: The likeliest step, which may be the pause between two.
#     steps: The chance of each.
#     next_steps: The chance that each step is the next to begin.
#     next_objects: The chance that each object is the one in use a moment from now.
#     alert: Says what is wrong if the step is probably out of order; otherwise empty.
#
# Written by `python -m taskgaze.ros.interfaces`.

std_msgs/Header header
float64 stamp_s
string step
taskgaze_msgs/NamedFloat64[] steps
taskgaze_msgs/NamedFloat64[] next_steps
taskgaze_msgs/NamedFloat64[] next_objects
string alert
