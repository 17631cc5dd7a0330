# A seated avatar makes a sandwich, in a new order for each seed, and then pours a drink.
world: sandwich
camera:
  width_px: 112
  height_px: 84
  hfov_deg: 36
  rate_hz: 5
  routines: [tabletop]
head:  # as quick as an eye
  pan_limits_deg: [-80, 80]
  tilt_limits_deg: [-75, 0]
  max_speed_deg_s: 900
  hold_after_s: 0.4
  height_m: 1.2
arbiter: most-to-gain
executive:
  tasks: [survey, sandwich, drink]
  order: random
task_model:
  task: sandwich
  learned: sandwich
  anticipation: 0  # that is for a robot that watches; the avatar knows what it will do next
behaviours:
  - type: hand
    name: left hand
    side: left
    steps:
      put bread down: [{do: grasp, at: bread}, {do: place, at: plate}]
      open peanut butter:
        - {do: unscrew, at: peanut butter}
        - {do: grasp, at: peanut butter}
        - {do: release, at: peanut butter, offset_m: [-0.11, 0]}
      open jelly:
        - {do: unscrew, at: jelly}
        - {do: grasp, at: jelly}
        - {do: release, at: jelly, offset_m: [-0.11, 0]}
      close peanut butter:
        - {do: grasp, at: peanut butter lid}
        - {do: place, at: peanut butter}
        - {do: screw, at: peanut butter}
      close jelly:
        - {do: grasp, at: jelly lid}
        - {do: place, at: jelly}
        - {do: screw, at: jelly}
      flip bread:
        - {do: grasp, at: plate, offset_m: [0, -0.047]}
        - {do: place, at: plate, offset_m: [0, 0.047]}
  - type: hand
    name: right hand
    side: right
    steps:
      take knife: [{do: grasp, at: knife}]
      spread peanut butter:
        - {do: scoop, at: peanut butter}
        - {do: spread, at: plate, offset_m: [0, 0.047]}
      spread jelly:
        - {do: scoop, at: jelly}
        - {do: spread, at: plate, offset_m: [0, -0.047]}
      put knife down: [{do: place, at: napkin}]
      take bottle: [{do: grasp, at: bottle}]
      pour drink: [{do: pour, at: cup}]
      put bottle down: [{do: place, at: coaster}]
  - survey
  - remember
