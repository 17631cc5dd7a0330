"""The three behaviours that steer a walker, with the rules and values that they share."""
