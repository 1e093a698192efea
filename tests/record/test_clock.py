"""Deadlines, and what the clock does at them."""

from huit.presets import resolve
from huit.record.verify.game import verify_game
from huit.rules.actions import CARTE, DRAW, PASS, RESIGN, Action
from tests.record.making import PRESETS, START, Scribe, edited, sealed_again
from tests.rules.notation import parse_position


def timed(hands, stock, **options):
    position = parse_position(hands, "5H", stock)
    rules = resolve(PRESETS, options)[1]
    return Scribe(("named",) * len(position["hands"]), rules, turn_seconds=60, position=position)


def actions(bodies):
    assert {body["actor"] for body in bodies} == {"clock"}
    return [body["action"] for body in bodies]


def test_only_a_new_turn_moves_the_deadline():
    scribe = timed("10H 3C 4C | 3S | 9C 9D", "KS QS QD")
    for seat, action in [(0, DRAW), (1, CARTE), (2, RESIGN)]:
        scribe.at += 1000
        scribe.add("player", seat, action)
        assert scribe.game.deadline == START + 60_000
    scribe.add("player", 0, Action("play", "10H"))
    assert scribe.game.deadline == START + 63_000
    assert scribe.finish_by_resigning().game.deadline is None


def test_the_clock_draws_then_passes_although_it_could_play():
    assert actions(timed("2H 3C | 3S 4S", "KS QS").time_out()) == [{"type": "draw"}, {"type": "pass"}]


def test_the_clock_only_passes_for_a_player_who_has_drawn():
    scribe = timed("2H 3C | 3S 4S", "KS QS")
    scribe.add("player", 0, DRAW)
    assert actions(scribe.time_out()) == [{"type": "pass"}]


def test_forced_to_play_it_plays_the_drawn_card_and_tells_nothing_of_the_hand():
    forced = actions(timed("2H 3S 4S | 3C 4C", "8D QS").time_out())
    assert forced == [{"type": "draw"}, {"type": "play", "card": "8D", "suit": "diamonds"}]


def test_the_clock_takes_a_pending_penalty_rather_than_answer_it():
    scribe = timed("AH 3C 4C | AS 4S", "KS QS KD", preset="cumul")
    scribe.add("player", 0, Action("play", "AH"))
    assert actions(scribe.time_out()) == [{"type": "draw"}]
    assert len(scribe.game.position.hands[1]) == 4


def test_a_third_timeout_in_a_row_resigns_and_a_move_of_ones_own_restarts_the_count():
    scribe = timed("2C 3C | 3S 4S", "KS QS KD QD KC QC 9S 9D 9C 6S 6D 6C")

    def round_with_a_timeout():
        bodies = scribe.time_out()
        if not scribe.game.ended:
            scribe.add("player", 1, DRAW)
            scribe.add("player", 1, PASS)
        return actions(bodies)[-1]["type"]

    assert [round_with_a_timeout(), round_with_a_timeout()] == ["pass", "pass"]
    scribe.add("player", 0, DRAW)
    assert [round_with_a_timeout() for _ in range(3)] == ["pass", "pass", "resign"]
    assert scribe.game.position.winners == (1,)
    assert verify_game(scribe.record()).verdict == "valid"


def test_the_verifier_rejects_a_clock_that_is_early_or_does_more_than_it_must():
    scribe = timed("2H 3C | 3S 4S", "KS QS")
    scribe.time_out()
    record = scribe.finish_by_resigning().record()
    for change, why in [({"at": "2026-12-25T10:00:59.999Z"}, "deadline"), ({"action": {"type": "resign"}}, "least")]:
        report = verify_game(sealed_again(edited(record, ("entries", 1, "body"), lambda body, new=change: body | new)))
        assert (report.verdict, report.entry, why in report.why.en) == ("invalid", 1, True)


def test_the_clock_passes_under_a_waiting_skip_rather_than_answer_it():
    scribe = timed("AH 3C 4C | AS 4S", "KS QS", effects={"A": {"skip": True, "stack_with": ["A"]}})
    scribe.add("player", 0, Action("play", "AH"))
    assert (actions(scribe.time_out()), scribe.game.position.turn) == ([{"type": "pass"}], 0)


def test_skips_alone_neither_count_as_timeouts_nor_resign_their_victim():
    scribe = timed("2H 3H AH AS AC 4C 6C | 3S 4S", "KS QS KD", effects={"A": {"skip": True, "stack_with": ["A"]}})
    for card in ("2H", "3H", "AH", "AS", "AC"):
        scribe.add("player", 0, Action("play", card))
        assert scribe.time_out()[-1]["action"] == {"type": "pass"}
    assert (scribe.game.timeouts, scribe.game.status) == ((0, 2), "playing")
    scribe.add("player", 0, Action("play", "4C"))
    assert actions(scribe.time_out()) == [{"type": "resign"}]
    assert verify_game(scribe.record()).verdict == "valid"


def test_forced_to_play_it_plays_one_card_of_several():
    scribe = timed("9H 9S | 3C 4C", "KS QS", several=True, voluntary_draw=False)
    assert actions(scribe.time_out()) == [{"type": "play", "card": "9H"}]


def test_forced_to_name_a_suit_for_a_joker_in_an_open_play_it_names_clubs():
    effects = {"8": {"wild": True, "names_suit": False}, "JK": {"wild": True}}
    scribe = timed("8H 3C 4C | JK JK", "KS QS", jokers=2, effects=effects, voluntary_draw=False)
    scribe.add("player", 0, Action("play", "8H"))
    assert actions(scribe.time_out()) == [{"type": "play", "card": "JK", "suit": "clubs"}]
