"""Effects and interactions: the shape of what a forest learnt."""
