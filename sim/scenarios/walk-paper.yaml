# Sprague and Ballard's experiment: no images, and only the winner of a look perceives.
world:
  type: walk-paper
camera:  # all of the half-circle ahead
  width_px: 1
  height_px: 1
  hfov_deg: 179.99
head:
  pan_limits_deg: [0, 0]
  tilt_limits_deg: [0, 0]
  max_speed_deg_s: 900
  hold_after_s: 0.4
arbiter: lookahead
behaviours:
  - pavement
  - {type: obstacles, p_detect: 1}
  - {type: litter, p_detect: 1}
