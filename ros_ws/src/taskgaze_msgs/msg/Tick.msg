# One step of a lockstep run: exactly what the world senses, but for the image.
#
# Attributes:
#     sensed: The time and the poses; with no image, the routines' results too.
#     has_image: One image on `image_raw` belongs to this tick.
#     now_s: The time of the decision, which a late camera's stamp lags.
#     until_s: The end of the step.
#
# Written by `python -m taskgaze.ros.interfaces`.

taskgaze_msgs/Observation sensed
bool has_image
float64 now_s
float64 until_s
