# A robot keeps track of the people in a room, and glances at the door through which they come.
world:
  type: watch
  people: 5
camera:
  width_px: 320
  height_px: 240
  hfov_deg: 60
  rate_hz: 10
  delay_s: 0.1
head:
  pan_limits_deg: [-120, 120]
  tilt_limits_deg: [-30, 45]
  max_speed_deg_s: 120
behaviours:
  - {type: track, label: person, importance: 3, tolerance_deg: 8, speed_deg_s: 10}
  - {type: revisit, name: door, pan_deg: 70, every_s: 6}
  - explore
