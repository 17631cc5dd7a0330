"""Making a sandwich and pouring a drink, with a head and two hands."""
