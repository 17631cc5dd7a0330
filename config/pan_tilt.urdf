<?xml version="1.0"?>
<!-- A pan-tilt head. The launch files put in the robot file's height, limits and speed. -->
<robot name="pan_tilt">
  <material name="dark"><color rgba="0.2 0.22 0.25 1"/></material>
  <material name="light"><color rgba="0.85 0.87 0.9 1"/></material>

  <link name="base_link"/>
  <link name="pan_link">
    <visual>
      <origin xyz="0 0 -0.07"/>
      <geometry><cylinder radius="0.04" length="0.06"/></geometry>
      <material name="dark"/>
    </visual>
  </link>
  <link name="camera_link">
    <visual>
      <geometry><box size="0.08 0.12 0.06"/></geometry>
      <material name="light"/>
    </visual>
    <visual>
      <origin xyz="0.05 0 0" rpy="0 1.5707963267948966 0"/>
      <geometry><cylinder radius="0.02" length="0.02"/></geometry>
      <material name="dark"/>
    </visual>
  </link>
  <link name="camera_optical"/>

  <joint name="pan_joint" type="revolute">
    <parent link="base_link"/>
    <child link="pan_link"/>
    <origin xyz="0 0 1.6"/>
    <axis xyz="0 0 1"/>
    <limit lower="-2.1" upper="2.1" velocity="2.1" effort="1"/>
  </joint>
  <!-- Tilt is positive upwards, so its axis points to the right. -->
  <joint name="tilt_joint" type="revolute">
    <parent link="pan_link"/>
    <child link="camera_link"/>
    <axis xyz="0 -1 0"/>
    <limit lower="-0.5" upper="0.8" velocity="2.1" effort="1"/>
  </joint>
  <joint name="optical_joint" type="fixed">
    <parent link="camera_link"/>
    <child link="camera_optical"/>
    <origin rpy="-1.5707963267948966 0 -1.5707963267948966"/>
  </joint>
</robot>
