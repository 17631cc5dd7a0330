# A robot that watches someone make a sandwich, and looks first at what they will need next.
# Its labels are the task's objects. Publish `task_evidence`, or pass it to `step`.
camera: {width_px: 640, height_px: 480, hfov_deg: 30, rate_hz: 5}
head:
  pan_limits_deg: [-90, 90]
  tilt_limits_deg: [-60, 10]
  max_speed_deg_s: 120
  hold_after_s: 0.4
task_model: {task: sandwich}
behaviours:
  - {type: track, label: bread}
  - {type: track, label: peanut butter}
  - {type: track, label: jelly}
  - {type: track, label: knife}
  - {type: explore, importance: 0.3}
