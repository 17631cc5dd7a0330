# The walk with a street across it. The executive switches the behaviours, step by step.
world:
  type: walk-crossing
  bend_per_m: 0.05
camera:
  width_px: 160
  height_px: 120
  hfov_deg: 30
  rate_hz: 3.33
  routines: [pavement, obstacles, litter, crossing]
head:
  pan_limits_deg: [-90, 90]
  tilt_limits_deg: [-70, 10]
  max_speed_deg_s: 900
  hold_after_s: 0.4
  height_m: 1.6
arbiter: most-to-gain
executive:
  tasks: [crossing]
behaviours:
  - pavement
  - obstacles
  - litter
  - {type: kerb, name: near kerb, short_m: 1}
  - signal
  - {type: kerb, name: far kerb, beyond_m: 2}
