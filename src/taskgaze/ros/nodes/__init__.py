"""One file for each node. `taskgaze.ros.table` says which of them a scenario needs."""
