"""What a walker believes of the ground ahead, in the frame of its base, compiled."""
