<?xml version="1.0"?>
<!-- A figure with its eyes 1.6 m up. Pan is positive to the left; tilt and limbs, up and forwards. -->
<robot name="avatar">
  <material name="shirt"><color rgba="0.89 0.30 0.20 1"/></material>
  <material name="skin"><color rgba="0.90 0.70 0.55 1"/></material>
  <material name="hair"><color rgba="0.25 0.16 0.10 1"/></material>
  <material name="trousers"><color rgba="0.20 0.22 0.26 1"/></material>
  <material name="shoes"><color rgba="0.95 0.95 0.93 1"/></material>

  <link name="base_link">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0 0 0.91"/><geometry><box size="0.18 0.31 0.16"/></geometry><material name="trousers"/></visual>
  </link>

  <link name="torso">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0 0 0.11"/><geometry><box size="0.19 0.32 0.22"/></geometry><material name="shirt"/></visual>
    <visual><origin xyz="0 0 0.33"/><geometry><box size="0.21 0.37 0.24"/></geometry><material name="shirt"/></visual>
  </link>
  <joint name="torso" type="fixed">
    <parent link="base_link"/><child link="torso"/><origin xyz="0 0 0.98"/>
  </joint>

  <link name="head_pan">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0 0 -0.13"/><geometry><cylinder radius="0.045" length="0.12"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="head_pan" type="continuous">
    <parent link="torso"/><child link="head_pan"/><origin xyz="0 0 0.62"/><axis xyz="0 0 1"/>
  </joint>

  <link name="head_tilt">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0 0 0"/><geometry><sphere radius="0.115"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0.115 0 -0.02"/><geometry><box size="0.04 0.03 0.04"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="head_tilt" type="continuous">
    <parent link="head_pan"/><child link="head_tilt"/><origin xyz="0 0 0"/><axis xyz="0 -1 0"/>
  </joint>

  <link name="hair">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="-0.025 0 0.025"/><geometry><sphere radius="0.115"/></geometry><material name="hair"/></visual>
    <visual><origin xyz="0.102 0.042 0.01"/><geometry><box size="0.02 0.025 0.025"/></geometry><material name="hair"/></visual>
    <visual><origin xyz="0.102 -0.042 0.01"/><geometry><box size="0.02 0.025 0.025"/></geometry><material name="hair"/></visual>
  </link>
  <joint name="hair" type="fixed">
    <parent link="head_tilt"/><child link="hair"/><origin xyz="0 0 0"/>
  </joint>

  <link name="left_shoulder">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0 0 -0.11"/><geometry><cylinder radius="0.05" length="0.32"/></geometry><material name="shirt"/></visual>
  </link>
  <joint name="left_shoulder" type="continuous">
    <parent link="torso"/><child link="left_shoulder"/><origin xyz="0 0.23 0.4"/><axis xyz="0 -1 0"/>
  </joint>

  <link name="left_elbow">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0 0 -0.12"/><geometry><cylinder radius="0.037" length="0.26"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0 0 -0.29"/><geometry><box size="0.08 0.04 0.1"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="left_elbow" type="continuous">
    <parent link="left_shoulder"/><child link="left_elbow"/><origin xyz="0 0 -0.26"/><axis xyz="0 -1 0"/>
  </joint>

  <link name="left_hip">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0 0 -0.2"/><geometry><cylinder radius="0.072" length="0.44"/></geometry><material name="trousers"/></visual>
  </link>
  <joint name="left_hip" type="continuous">
    <parent link="base_link"/><child link="left_hip"/><origin xyz="0 0.085 0.88"/><axis xyz="0 -1 0"/>
  </joint>

  <link name="left_knee">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0 0 -0.19"/><geometry><cylinder radius="0.058" length="0.42"/></geometry><material name="trousers"/></visual>
  </link>
  <joint name="left_knee" type="continuous">
    <parent link="left_hip"/><child link="left_knee"/><origin xyz="0 0 -0.41"/><axis xyz="0 -1 0"/>
  </joint>

  <link name="left_foot">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0.05 0 -0.035"/><geometry><box size="0.25 0.1 0.07"/></geometry><material name="shoes"/></visual>
  </link>
  <joint name="left_foot" type="fixed">
    <parent link="left_knee"/><child link="left_foot"/><origin xyz="0 0 -0.4"/>
  </joint>

  <link name="right_shoulder">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0 0 -0.11"/><geometry><cylinder radius="0.05" length="0.32"/></geometry><material name="shirt"/></visual>
  </link>
  <joint name="right_shoulder" type="continuous">
    <parent link="torso"/><child link="right_shoulder"/><origin xyz="0 -0.23 0.4"/><axis xyz="0 -1 0"/>
  </joint>

  <link name="right_elbow">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0 0 -0.12"/><geometry><cylinder radius="0.037" length="0.26"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0 0 -0.29"/><geometry><box size="0.08 0.04 0.1"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="right_elbow" type="continuous">
    <parent link="right_shoulder"/><child link="right_elbow"/><origin xyz="0 0 -0.26"/><axis xyz="0 -1 0"/>
  </joint>

  <link name="right_hip">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0 0 -0.2"/><geometry><cylinder radius="0.072" length="0.44"/></geometry><material name="trousers"/></visual>
  </link>
  <joint name="right_hip" type="continuous">
    <parent link="base_link"/><child link="right_hip"/><origin xyz="0 -0.085 0.88"/><axis xyz="0 -1 0"/>
  </joint>

  <link name="right_knee">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0 0 -0.19"/><geometry><cylinder radius="0.058" length="0.42"/></geometry><material name="trousers"/></visual>
  </link>
  <joint name="right_knee" type="continuous">
    <parent link="right_hip"/><child link="right_knee"/><origin xyz="0 0 -0.41"/><axis xyz="0 -1 0"/>
  </joint>

  <link name="right_foot">
    <inertial><mass value="1"/><inertia ixx="1" ixy="0" ixz="0" iyy="1" iyz="0" izz="1"/></inertial>
    <visual><origin xyz="0.05 0 -0.035"/><geometry><box size="0.25 0.1 0.07"/></geometry><material name="shoes"/></visual>
  </link>
  <joint name="right_foot" type="fixed">
    <parent link="right_knee"/><child link="right_foot"/><origin xyz="0 0 -0.4"/>
  </joint>
</robot>
