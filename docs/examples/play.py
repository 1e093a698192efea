"""Play a signed match against a bot. Kill it at any point, and run it again: python play.py URL FILE"""

import sys
from pathlib import Path

import huit

client, keep = huit.Client(sys.argv[1]), Path(sys.argv[2])
if keep.exists():
    seat = client.resume(keep)
else:
    made = client.create_game(seats=[{"open": True}, {"bot": "strong"}], match={"deals": 3})
    seat = client.join(made["game"]["id"], made["invite"], "North", keep)

for view in seat.turns():
    action = view["you"]["legal_actions"][0]
    print(view["top_card"], action)
    seat.act(action)
print(seat.verify())
