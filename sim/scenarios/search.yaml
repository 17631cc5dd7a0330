# A robot in a furnished room is asked where the bottle is. Until then, it looks around.
world:
  type: search
  target: bottle
camera:
  width_px: 320
  height_px: 240
  hfov_deg: 60
  rate_hz: 10
  delay_s: 0.1
head:
  pan_limits_deg: [-170, 170]
  tilt_limits_deg: [-40, 40]
  max_speed_deg_s: 120
  height_m: 1.2
behaviours:
  - {type: search, labels: [bottle, mug, ball, book]}
  - {type: explore, importance: 0.1}
