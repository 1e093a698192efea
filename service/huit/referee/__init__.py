"""The use cases: who may do what to a game, and in which transaction."""
