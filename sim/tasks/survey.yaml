# What comes before the sandwich: people look a table over before they first reach.
steps:
  look over the table:
    behaviours: survey
    duration_s: 2
