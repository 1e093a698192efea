"""The game itself: pure functions over a ruleset and a position. Standard library only; no clock, no I/O."""
