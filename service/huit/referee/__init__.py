"""What players, apps and operators can ask for, with a module for each thing that they name. None of it knows HTTP.

`referee.py` holds what they all need. `writing/` is how they change a game, and `background/` how work goes on unasked.
"""
