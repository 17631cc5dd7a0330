"""Tasks as graphs of steps, and the models that infer which step someone is at."""
