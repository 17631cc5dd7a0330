# A robot that watches someone make a sandwich, and looks first at what they will need next.
# Each place is named after an object of the task. Publish `task_evidence`, or pass it to `step`.
camera: {width_px: 640, height_px: 480, hfov_deg: 30, rate_hz: 5}
head: {pan_limits_deg: [-90, 90], tilt_limits_deg: [-60, 10], max_speed_deg_s: 120}
task_model: {task: sandwich}
behaviours:
  - {type: revisit, name: bread, pan_deg: 60, tilt_deg: -30, every_s: 10}
  - {type: revisit, name: peanut butter, pan_deg: 20, tilt_deg: -30, every_s: 10}
  - {type: revisit, name: jelly, pan_deg: -20, tilt_deg: -30, every_s: 10}
  - {type: revisit, name: knife, pan_deg: -60, tilt_deg: -30, every_s: 10}
