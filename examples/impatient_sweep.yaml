# Does waiting help most-to-gain, as the walk gets noisier and more crowded?
scenario: walk-paper
arbiters:
  - oracle
  - most-to-gain
  - schedule
  - {type: "examples.impatient:Impatient", name: a little, raise_a_turn: 0.02}
  - {type: "examples.impatient:Impatient", name: a lot, raise_a_turn: 1}
episodes: 200
grid:
  noise:
    low: {world.heading_noise_rad: 0.03, world.position_noise_m: 0.03}
    high: {world.heading_noise_rad: 0.15, world.position_noise_m: 0.1}
  world.items_per_m: [0.5, 1.0]
