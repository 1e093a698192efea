"""All that decides who may ask how much of one worker. The counts are in memory, and decide nothing about a game.

Each request gets a `Meter`, which charges whatever the request does to its caller's accounts.
"""
