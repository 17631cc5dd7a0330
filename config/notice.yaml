# A head that keeps an eye on the door, and glances at whatever moves or stands out.
camera:
  width_px: 640
  height_px: 480
  hfov_deg: 60
  # source: 0            # a device number, a video file, a stream's address or a ROS topic
  priority: itti-koch    # or {type: learned, target: bottle}
head:
  pan_limits_deg: [-120, 120]
  tilt_limits_deg: [-30, 45]
  max_speed_deg_s: 120
behaviours:
  - type: notice
  - type: revisit
    name: door
    pan_deg: 0
    every_s: 4
