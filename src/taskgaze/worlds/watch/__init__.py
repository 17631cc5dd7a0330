"""The watch: a room with a door, in which people come, walk, pause and go."""
