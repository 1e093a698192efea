"""How a use case changes a game: load, decide, commit, and only once."""
