# How much is a good choice of looks worth as the walk gets noisier and more crowded?
scenario: walk-paper
arbiters: [oracle, floor, most-to-gain, schedule, uncertainty]
episodes: 50
grid:
  noise:
    low: {world.heading_noise_rad: 0.03, world.position_noise_m: 0.03}
    high: {world.heading_noise_rad: 0.15, world.position_noise_m: 0.1}
  world.items_per_m: [0.5, 1.0]
