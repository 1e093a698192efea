"""The game itself: pure functions over a ruleset and a position, with no clock and no chance.

They do no I/O, except that a message reads its language's catalogue when it is said.
"""
