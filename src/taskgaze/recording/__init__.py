"""Recording a run to MCAP and reading it back, as ROS 2 messages but with no need of ROS."""
