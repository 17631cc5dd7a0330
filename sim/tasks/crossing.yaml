# A street across the walk. While no behaviour drives the legs, the walker stands.
steps:
  find the crossing:
    behaviours: [pavement, obstacles, litter, near kerb]
  wait for the signal:
    needs: find the crossing
    behaviours: signal
  cross:
    needs: wait for the signal
    behaviours: [pavement, obstacles, far kerb]
  walk on:
    needs: cross
    behaviours: [pavement, obstacles, litter]
    duration_s: 3600
