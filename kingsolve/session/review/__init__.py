"""The review of a game: what each decision lost, and what luck gave."""
