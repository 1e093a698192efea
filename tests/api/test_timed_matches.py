"""The clock between deals, and what a slow player is told."""

import pytest

import huit
from huit import times
from tests.api.test_between_deals import deeds
from tests.harness.feed import Feed

TURN = 60
# Nothing in the stock can be played, so each timeout is a draw and a pass.
STUCK = {"hands": [["2H", "3C"], ["3S", "4S"]], "discard": ["5H"], "stock": ["KS", "QS", "KD", "QD", "KC", "QC", "9C"]}


def play_while_the_others_are_silent(evening, table, seat):
    while (view := table.view(seat))["status"] == "playing":
        if view["turn"] == seat:
            table.act(seat, next(a for a in reversed(view["you"]["legal_actions"]) if "carte" not in a["type"])).ok()
        else:
            evening.wait(TURN)
    return table


def test_a_loser_who_never_comes_back_is_dealt_in_and_then_forfeits(evening):
    first = evening.client().create(match={"wins": 4}, turn_seconds=TURN, rules={"effects": {}}).won_by(0)
    evening.wait(10 * TURN)
    assert first.post("/next", None, 0).ok()["game"]["deadline"] == times.to_text(evening.now + 1000 * TURN)
    second = first.following()
    evening.wait(TURN - 0.001)
    assert second.view()["status"] == "waiting"
    evening.wait(0.001)
    assert deeds(second) == [("player", 0, "join"), ("clock", None, "start")]
    seats = play_while_the_others_are_silent(evening, second, 0).view()["seats"]
    assert [(seat["resigned"], seat["timeouts"]) for seat in seats] == [
        (False, 0),
        (True, second.view()["max_timeouts"]),
    ]
    second.post("/next", None, 0).ok()
    evening.wait(TURN)
    assert deeds(second.following()) == [("player", 0, "join"), ("clock", 1, "forfeit")]
    assert first.sheet("status", "totals", "winners", "forfeited") == ["finished", [2, 0], [0], [1]]
    assert first.verified() == "valid"


def test_a_seat_that_timed_out_plays_on_if_it_is_back_in_time_and_not_if_it_is_late(evening):
    for waited, status in ((TURN - 1, "playing"), (TURN, "finished")):
        first = evening.client().create(match={"wins": 4}, turn_seconds=TURN, position=STUCK)
        play_while_the_others_are_silent(evening, first, 0).post("/next", None, 0).ok()
        evening.wait(waited, unnoticed=True)
        assert first.post("/next", None, 1).ok()["game"]["status"] == status


@pytest.mark.parametrize("ended_by", ["everyone", "an official"])
def test_a_loser_who_comes_back_at_night_finds_the_match_adjourned(evening, ended_by):
    first = evening.client().create(match={"wins": 2}, turn_seconds=TURN).won_by(0)
    evening.wait(TURN)
    first.tokens[1] = first.post("/seats/1/token", None, 1).ok()["token"]  # which makes the next deal, in time
    assert first.following().view()["deadline"] is None
    evening.wait(9 * TURN + 1)
    assert first.post("/next", None, 1).ok()["game"]["deadline"] is None
    evening.wait(1000 * TURN)
    second = first.following()
    assert (second.view()["status"], second.post("/start", None, 1).status) == ("waiting", 403)
    if ended_by == "everyone":
        first.post("/next", None, 0).ok()
    else:
        second.client.post(f"{second.path}/start", None, evening.key("arbiter")).ok()
    assert second.won_by(0).verified() == "valid"


def test_whoever_came_back_first_to_an_adjourned_match_cannot_be_beaten_at_night(evening):
    client, app = evening.client(), evening.key("app")
    first = client.create(2, app, match={"wins": 3}, turn_seconds=TURN, rules={"effects": {}}).won_by(0)
    evening.wait(10 * TURN + 1)
    first.post("/next", None, 0).ok()
    evening.wait(10 * TURN + 1)
    events = first.post("/next", None, 1).ok()["entries"][0]["body"]["events"]
    assert [event["seat"] for event in events if event["type"] == "untimed"] == [0]
    second = first.following()
    for _ in range(8):
        evening.wait(TURN)
    assert [second.view()[name] for name in ("status", "turn", "deadline")] == ["playing", 0, None]
    assert Feed.through(client, app).rest()[-1]["turn"] == {"seat": 0, "player": None, "deadline": None}
    assert [seat["timeouts"] for seat in second.view()["seats"]] == [0, 1]
    assert second.act(0, "draw").ok()["game"]["deadline"] == times.to_text(evening.now + 1000 * TURN)
    assert second.won_by(0).verified() == "incomplete"


def test_nor_can_they_be_beaten_by_resigning_that_deal_and_going_on(evening):
    first = evening.client().create(match={"wins": 3}, turn_seconds=TURN).won_by(0)
    for seat in (0, 1):
        evening.wait(10 * TURN + 1)
        first.post("/next", None, seat).ok()
    second = first.following().won_by(0)
    assert second.post("/next", None, 1).ok()["game"]["deadline"] is None
    evening.wait(TURN)
    assert second.post("/next", None, 0).ok()["game"]["deadline"] is not None
    assert second.following().won_by(0).verified() == "valid"


@pytest.mark.parametrize("at_night", ["draw", "resign"])
def test_nor_can_a_loser_come_back_first_and_choose_when_the_others_clock_begins(evening, at_night):
    first = evening.client().create(match={"wins": 3}, turn_seconds=TURN, rules={"effects": {}}).won_by(0)
    for seat in (1, 0):
        evening.wait(10 * TURN + 1)
        first.post("/next", None, seat).ok()
    second = first.following()
    assert [second.view()[name] for name in ("turn", "deadline")] == [1, None]
    evening.wait(500 * TURN)
    second.tokens[1] = second.post("/seats/1/token", None, 1).ok()["token"]
    assert second.act(1, at_night).ok()["entries"][0]["body"]["events"][0] == {"type": "untimed", "seat": 0}
    if at_night == "resign":
        second.post("/next", None, 1).ok()
    for _ in range(8):
        evening.wait(TURN)
    assert (second.view()["seats"][0]["timeouts"], second.sheet("status", "forfeited")) == (0, ["playing", []])
    assert second.verified() == "incomplete"


def test_an_onlooker_cannot_run_a_match_out_while_its_players_are_away(evening):
    first = evening.client().create(3, match={"wins": 3}, turn_seconds=TURN, rules={"effects": {}})
    first.post("/seats/2/forfeit", None, 2).ok()
    first.won_by(0).post("/next", None, 2).ok()
    for _ in range(6):
        evening.wait(TURN)
    assert first.following().view()["status"] == "aborted"
    assert first.following().post("/next", None, 2).ok()["game"]["deadline"] is None


@pytest.mark.parametrize("asker", ["the host", "a seat that is out"])
def test_the_next_of_somebody_who_has_no_seat_to_take_begins_the_deadline_too(evening, asker):
    client, app = evening.client(), evening.key("app")
    first = client.create(3, app, match={"wins": 2}, turn_seconds=TURN)
    first.post("/seats/2/forfeit", None, 2).ok()
    first.won_by(0), (feed := Feed.through(client, app)).rest()
    for _ in range(2):
        (first.as_host("/next") if asker == "the host" else first.post("/next", None, 2)).ok()
    deadline = times.to_text(evening.now + 1000 * TURN)
    evening.wait(1)
    first.post("/next", None, 0).ok()
    assert [(event["turn"]["seat"], event["turn"]["deadline"]) for event in feed.rest() if event["turn"]] == [
        (0, deadline),
        (1, deadline),
    ]
    evening.wait(TURN - 1)
    assert [kind for _, _, kind in deeds(first.following())] == ["summon", "join", "start"]
    assert first.following().won_by(0).verified() == "valid"


def test_the_clock_gives_no_game_to_anybody_if_nobody_has_played(evening):
    client = evening.client()
    tables = [client.create(turn_seconds=TURN, position=STUCK, **fields) for fields in ({}, {"match": {"wins": 1}}, {})]
    tables[2].act(0, "draw").ok()
    for _ in range(5):
        evening.wait(TURN)
    assert [(table.view()["status"], table.view()["winners"]) for table in tables] == [
        *[("aborted", [])] * 2,
        ("finished", [1]),
    ]
    assert tables[1].sheet("status", "winners") == ["abandoned", []]
    assert {huit.verify(table.record()).verdict for table in tables} == {"valid"}


def test_silence_in_a_later_deal_neither_wipes_out_the_score_nor_buys_another_hand(evening):
    client = evening.client()
    people, against_a_bot = (
        client.create(
            [other, {"name": "South"}], match={"deals": 2}, turn_seconds=TURN, rules={"hand_size": 13, "effects": {}}
        )
        for other in ({"name": "North"}, {"bot": "random"})
    )
    for first in (people, against_a_bot):
        first.act(1, "resign").ok(), first.post("/next", None, 1).ok()
    [totals] = people.sheet("totals")
    for _ in range(6):
        evening.wait(TURN)
    assert (people.following().view()["status"], people.sheet("status", "totals")) == ("aborted", ["playing", totals])
    assert against_a_bot.sheet("status", "winners") == ["finished", [0]]
    for seat in (0, 1):
        people.following().post("/next", None, seat).ok()
    assert people.following().following().won_by(0).sheet("status", "winners") == ["finished", [0]]
    assert people.verified() == against_a_bot.verified() == "valid"


@pytest.mark.parametrize(("clock", "wait"), [({}, 60), ({"turn_seconds": 5}, 5)])
def test_any_seat_that_is_back_starts_a_rematch_once_the_others_have_had_their_time(evening, clock, wait):
    first = evening.client().create(3, **clock).won_by(0)
    tokens = [first.post("/next", None, seat).ok()["token"] for seat in (1, 2)]
    start = f"{first.following().path}/start"
    evening.wait(wait - 0.001)
    assert first.client.post(start, None, tokens[0]).problem == (403, "forbidden")
    evening.wait(0.001)
    assert [seat["vacant"] for seat in first.client.post(start, None, tokens[0]).ok()["game"]["seats"]] == [
        True,
        False,
        False,
    ]
    first.client.post(f"{first.following().path}/actions", {"type": "resign"}, tokens[0]).ok()
    assert huit.verify(first.following().record()).verdict == "valid"


def test_the_feed_and_the_list_tell_everyone_who_is_awaited_and_until_when(evening):
    client, app, day = evening.client(), evening.key("app"), 86_400
    seats = [{"name": "Member", "player": f"m{seat}"} for seat in range(4)]
    first, feed = (
        client.create(seats, app, match={"wins": 2}, turn_seconds=day, rules={"effects": {}}),
        Feed.through(client, app),
    )

    def told():
        return [tuple(event["turn"].values()) for event in feed.rest("limit=2") if event.get("turn")]

    def on_turn():
        return [n for n in range(4) if client.get(f"/v1/games?player=m{n}&on_turn=true", app).ok()["games"]]

    view = first.view()
    assert told() == [(view["turn"], f"m{view['turn']}", view["deadline"])]
    client.post(f"{first.path}/clock", {"turn_seconds": 2 * day}, app).ok()
    view = first.act(view["turn"], "resign").ok()["game"]
    assert told() == [(view["turn"], f"m{view['turn']}", view["deadline"])]
    first.won_by(2), told()
    assert feed.events[-1]["match"] == {"status": "playing", "totals": [0, 0, 1, 0], "winners": []}
    evening.wait(1)
    first.rule(evening.key("arbiter"), {"winners": [3]}).ok()
    deadline = first.post("/next", None, 1).ok()["game"]["deadline"]
    assert (told(), on_turn()) == ([(n, f"m{n}", deadline) for n in (0, 2, 3)], [0, 2, 3])
    first.post("/next", None, 2).ok()
    assert (told(), on_turn()) == ([], [0, 3])
    evening.wait(2 * day)
    view = first.following().view()
    assert (told(), on_turn()) == ([(view["turn"], f"m{view['turn']}", view["deadline"])], [view["turn"]])
    first.following().won_by(3), told()
    assert feed.events[-1]["match"] == {"status": "finished", "totals": [0, 0, 0, 2], "winners": [3]}
    assert Feed.through(client, app).rest() == feed.events
    assert len({event["id"] for event in feed.events}) == len(feed.events)
    assert evening.run("db", "check").stdout == "2 games: 2 sound, 0 rebuilt, 0 faulty.\n"


def test_a_bot_does_not_catch_in_the_same_instant_a_player_for_whom_the_clock_played(evening):
    position = {"hands": [["2H", "3C"], ["4H", "6C", "9C"]], "discard": ["5H"], "stock": ["KS", "QS"]}
    seats, rules = [{"name": "North"}, {"bot": "strong"}], {"voluntary_draw": False}
    table = evening.client().create(seats, position=position, rules=rules, turn_seconds=TURN)
    evening.wait(TURN)
    assert deeds(table) == [("clock", 0, "play"), ("bot", 1, "play")]
