"""The search world: a furnished room, in which the robot is asked for one thing."""
