"""`/turns`: the order of a fight, its rounds, its groups and its board."""
