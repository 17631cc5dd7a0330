"""Thin ROS 2 nodes over the core, and their messages; the only importer of rclpy."""
