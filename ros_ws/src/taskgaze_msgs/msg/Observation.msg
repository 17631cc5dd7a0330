# Everything that one decision may depend on, as of the moment the frame was captured.
#
# Attributes:
#     stamp_s: When the frame was captured.
#     pan_rad: The head's pan at that time.
#     tilt_rad: The head's tilt at that time.
#     detections: Empty if the frame held nothing; None if no detector examined it.
#     measurements: Routines' results by label. A missing label was not looked for.
#     odometry: The base's pose; None if it has not changed or is not known.
#     importances: New importances by behaviour name, which hold from now on.
#     requests: Every request that is open. Leave one out to cancel it.
#     searches: Every search that is open; likewise.
#     peaks: Those of a priority map finished since the last observation; None if none was.
#     joints: Positions of the body's other joints, such as its hands, by name.
#     task_evidence: What was observed of the person at work, for the task model.
#     task_state: The task model's latest answer, which holds until the next.
#     all_round: The results cover every direction, not only the view. The oracle gets these.
#
# Written by `python -m taskgaze.ros.interfaces`.

std_msgs/Header header
float64 stamp_s
float64 pan_rad
float64 tilt_rad
bool has_detections
taskgaze_msgs/Detection[] detections
taskgaze_msgs/NamedMeasurementArray[] measurements
bool has_odometry
taskgaze_msgs/Odometry odometry
taskgaze_msgs/NamedFloat64[] importances
taskgaze_msgs/LookRequest[] requests
taskgaze_msgs/SearchRequest[] searches
bool has_peaks
taskgaze_msgs/Peak[] peaks
taskgaze_msgs/NamedFloat64[] joints
bool has_task_evidence
taskgaze_msgs/TaskEvidence task_evidence
bool has_task_state
taskgaze_msgs/TaskState task_state
bool all_round
