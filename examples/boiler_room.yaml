# Both example plug-ins in one file. From the folder above this one:
#   taskgaze check examples/boiler_room.yaml --plug-ins
#   taskgaze compare examples/boiler_room.yaml --arbiters examples.gain_per_second:GainPerSecond,lookahead --episodes 20
world: watch
camera: {width_px: 640, height_px: 480, hfov_deg: 60, rate_hz: 10}
head: {pan_limits_deg: [-120, 120], tilt_limits_deg: [-30, 45], max_speed_deg_s: 120}
arbiter: examples.gain_per_second:GainPerSecond
behaviours:
  - {type: track, label: person, count: 3}
  - {type: examples.gauge:Gauge, name: gauge, pan_deg: -90, tilt_deg: 30}
