# An avatar walks a bending pavement, with one narrow eye for three behaviours.
world:
  type: walk
  bend_per_m: 0.05
camera:
  width_px: 160
  height_px: 120
  hfov_deg: 30
  rate_hz: 3.33
  routines: [pavement, obstacles, litter]
head:  # as quick as an eye, so that every look lands within its step
  pan_limits_deg: [-90, 90]
  tilt_limits_deg: [-70, 10]
  max_speed_deg_s: 900
  hold_after_s: 0.4
  height_m: 1.6
arbiter: most-to-gain
behaviours: [pavement, obstacles, litter]
