"""A club's evening: two tables play a match each, one member stays away, and an arbiter fines another.

Usage: HUIT_APP_KEY=... HUIT_ARBITER_KEY=... python club_evening.py URL
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import huit

club = huit.Client(sys.argv[1], os.environ["HUIT_APP_KEY"])
arbiter = huit.Client(sys.argv[1], os.environ["HUIT_ARBITER_KEY"])

TABLES = {"the window": ["m1", "m2"], "the fire": ["m3", "m4", "m5"]}
PRESENT = {"m1", "m2", "m3", "m4"}


def open_table(table: str, members: list[str]) -> dict[str, huit.Seat]:
    """Seat those who have come. The others' seats are left vacant, and the match goes on without them."""
    made = club.create_game(seats=[{"open": True} for _ in members], match={"deals": 2}, metadata={"table": table})
    game = made["game"]["id"]
    seats = {member: club.join(game, made["invite"], member, player=member) for member in members if member in PRESENT}
    if len(seats) < len(members):
        club.request("POST", f"/v1/games/{game}/start")
    return seats


def play(seat: huit.Seat) -> None:
    """In a real club, this is each member's own app."""
    for view in seat.turns():
        seat.act(view["you"]["legal_actions"][0])


def fine(seat: huit.Seat, points: int, why: str) -> None:
    """Add to what the last deal charged this seat. A remedy is signed, and is in every copy of the record."""
    game = f"/v1/games/{seat.game_id}"
    scores = arbiter.request("GET", f"{game}/match")["deals"][-1]["scores"]
    scores[seat.number] += points
    dispute = arbiter.request("POST", f"{game}/disputes", {"seq": 0, "note": why})["id"]
    arbiter.request("POST", f"{game}/disputes/{dispute}/ruling", {"decision": "upheld", "remedy": {"points": scores}})


def total_of(seat: huit.Seat) -> int:
    """From the signed record, as this seat has checked it."""
    verdict = seat.verify()
    if not (verdict and (sheet := verdict.details["match"])):
        sys.exit(str(verdict))
    return sheet["totals"][seat.number]


seats = {member: seat for table, members in TABLES.items() for member, seat in open_table(table, members).items()}
with ThreadPoolExecutor(len(seats)) as room:
    list(room.map(play, seats.values()))
fine(seats["m2"], 25, "Looked at a neighbour's cards.")

for total, member in sorted((total_of(seat), member) for member, seat in seats.items()):
    print(f"{member}  {total:4} points")
for member in sorted({member for members in TABLES.values() for member in members} - PRESENT):
    print(f"{member}  did not come")
