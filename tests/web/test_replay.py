"""The replay viewer."""

import copy
import gzip
import json
import re

from playwright.sync_api import expect

import huit
from huit.bundled import version
from huit.record.seal import Signer, canonical, digest
from huit.rules.cards import CARDS
from huit.rules.versions import LATEST_ENGINE
from tests.harness.signing import NORTH
from tests.record.edits import unsealed
from tests.record.making import edited, sealed_again
from tests.web.visitor import PLAIN_HOST

_HANDS = """[...document.querySelectorAll("#seats .seat")].map(
    seat => [...seat.querySelectorAll("[data-card]")].map(card => card.dataset.card)
)"""
_DROP = """text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.json"));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
}"""
_OPEN = """async text => {
    const {openFromFile} = await import("/static/replay/opening.js");
    const [{fault, hands, boards}] = (await openFromFile(new File([text], "game.json"))).deals;
    return JSON.stringify({fault, hands, boards});
}"""


def signed_again(record, edit):
    """What anyone can make of a record, with a key of their own."""
    signer, forged, previous = Signer(bytes(32)), copy.deepcopy(record), None
    edit([entry["body"] for entry in forged["entries"]])
    for entry in forged["entries"]:
        entry |= signer.seal("entry", entry["body"] | {"key": signer.key_id, "prev": previous})
        previous = entry["hash"]
    return unsealed(forged) | {"keys": {signer.key_id: signer.public_key}, "refusals": []}


def test_an_honest_game_is_checked_and_stepped_through_with_every_hand(visit, finished):
    reader = visit().go("/replay")
    reader("#by-id input").fill(finished.id)
    reader.press("Open")
    expect(reader("#headline")).to_have_text("The record is intact.")
    expect(reader("#checks .done")).to_have_count(5)
    expect(reader("#key-source")).to_contain_text("match this server's")
    expect(reader("#left-over")).to_contain_text("huit verify")
    assert reader.page.evaluate(_HANDS) == [["2H", "3H"], ["6C", "9C", "4H"]]
    reader.press("Next")
    reader.page.keyboard.press("ArrowRight")
    expect(reader("#moment")).to_have_text("South draws 1 card.")
    link = reader("#move-link input").input_value()
    assert link == reader.page.url == f"{reader.url}/replay#game={finished.id}&at=2"
    reader("#scrub").fill("4")
    expect(reader("#status")).to_have_text("North wins")
    reader.go("/").go(link)
    expect(reader("#where")).to_contain_text("Entry 2 of 4")
    assert reader.page.evaluate(_HANDS) == [["3H"], ["6C", "9C", "4H", "KS"]]
    reader.press("Français")
    expect(reader("#headline")).to_have_text("Le relevé est intact.")
    expect(reader("#moment")).to_have_text("South pioche 1 carte.")


def test_a_player_asks_for_verdicts_and_disputes_a_refusal(visit, finished):
    south = visit().hold_seat(finished, 1).go(f"/replay#game={finished.id}&at=1")
    south.press("Was this legal here?")
    expect(south("#verdict")).to_contain_text("Legal. After entry 0, North may play 2♥")
    south.page.get_by_text("Try another move").click()
    south("#question [name=kind]").select_option("pass")
    south.press("Ask")
    expect(south("#other-verdict")).to_contain_text("Not legal. After entry 0, North may not pass.")
    south("#question [name=kind]").select_option("play")
    south("#question [name=suit]").select_option("clubs")
    south("#question [name=card]").select_option("3H")
    south.press("Ask")
    expect(south("#other-verdict")).to_contain_text("Legal. After entry 0, North may play 3♥\ufe0e.")
    south.press("Next")
    expect(south("#moment")).to_contain_text("Refused: South tried to play 9♣")
    south.press("Was this legal here?")
    expect(south("#verdict")).to_contain_text("has neither the suit to follow")
    south.page.get_by_text("Dispute this move").click()
    south("#dispute-form textarea").fill("<b>It matched.</b>")
    south.press("Open a dispute")
    expect(south("#findings")).to_contain_text("not legal. The card cannot be played on the discard. (Rule II.A)")
    south.page.reload()
    expect(south("#moment")).to_contain_text("Refused")
    expect(south("#findings blockquote")).to_have_text("<b>It matched.</b>")
    expect(south("#headline")).to_have_text("The record is intact.")


def test_a_game_under_way_shows_only_the_readers_hand(visit, sandbox):
    table = sandbox("2H 3H", "4H 6C")
    south = visit().hold_seat(table, 1).go(f"/replay#game={table.id}")
    expect(south("#headline")).to_have_text("Intact so far. Play is not over yet.")
    assert south.page.evaluate(_HANDS) == [[], ["6C", "4H"]]


def test_an_edited_file_is_shown_wrong_at_its_entry(visit, finished):
    record, reader = finished.record(1), visit().go("/replay")

    def shows(edited, headline):
        reader.choose_file(edited)
        expect(reader("#headline")).to_contain_text(headline)
        expect(reader("#viewer")).to_have_attribute("data-outcome", "bad")

    edited = copy.deepcopy(record)
    entry = edited["entries"][2]
    entry["body"]["events"][0]["count"] = 2
    shows(edited, "Entry 2 is wrong: its hash does not match")
    expect(reader("#moments [aria-current]")).to_have_class("wrong")
    entry["hash"] = digest(canonical(entry["body"]))
    shows(edited, "Entry 2 is wrong: its signature")
    shows(record | {"entries": record["entries"][:1] + record["entries"][2:]}, "Entry 1 is wrong: another entry")
    shows(record | {"entries": [None]}, "Entry 0 is wrong: it lacks a body")
    shows(record | {"keys": {}}, "Entry 0 is wrong: its signing key")
    edited = copy.deepcopy(record)
    edited["refusals"][0]["body"]["code"] = "stale"
    shows(edited, "A refusal after entry 1 is wrong")
    shows(
        signed_again(record, lambda bodies: bodies[4]["secret"].update(seed="0" * 64)), "Entry 4 is wrong: the secret"
    )
    shows(signed_again(record, lambda bodies: bodies[1]["events"][0].update(card="AH")), "Entry 1 is wrong: its cards")
    shows(signed_again(record, lambda bodies: bodies[2]["events"][0].update(count=9)), "Entry 2 is wrong: its cards")
    shows(
        signed_again(record, lambda bodies: bodies[3].update(events=[7])),
        "Entry 3 is wrong: it is in none of the formats",
    )


def test_a_dropped_file_from_elsewhere_shows_its_hands_and_says_where_its_keys_came_from(visit, finished):
    def rename(bodies):
        for body in bodies:
            body["game"] = "0" * 24

    reader = visit().go("/replay")
    reader.allow("404", "/verdicts")
    reader.page.evaluate(_DROP, json.dumps(signed_again(finished.record(), rename) | {"game": "0" * 24}))
    expect(reader("#key-source")).to_contain_text("The keys came from the file")
    expect(reader("#viewer")).to_have_attribute("data-outcome", "partial")
    assert reader.page.evaluate(_HANDS) == [["2H", "3H"], ["6C", "9C", "4H"]]
    reader.press("Next")
    reader.press("Was this legal here?")
    expect(reader("#verdict")).to_contain_text("This server does not have this game")


def test_a_file_saved_again_is_read_and_anything_else_is_explained(visit, finished, tmp_path):
    reordered = json.loads(json.dumps(finished.record(1)), object_pairs_hook=lambda pairs: dict(reversed(pairs)))
    text = json.dumps(reordered, indent=2).replace("\n", "\r\n")
    reader = visit().go("/replay")
    for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le"):
        reader.choose_file(text.encode(encoding), encoding)
        expect(reader("#game-title")).to_contain_text(f"{encoding} ·")
        expect(reader("#headline")).to_have_text("The record is intact.")
    for content, why in (
        (b"", "it is empty"),
        (b"\x89PNG\r\n", "it is not JSON"),
        (b'{"huit_export": 1}\n{"games": 0}\n', "it is an export"),
        (gzip.compress(text.encode()), "it is compressed"),
        (text.replace('"action":', '"action": 1, "action":', 1).encode(), "a key appears twice"),
        (b"[]", "it holds something other"),
        (finished.view(), "it holds something other"),
        (reordered | {"format": 4}, "it is in format 4"),
        ({"format": 2, "deals": []}, "it holds something other"),
    ):
        reader.choose_file(content)
        expect(reader("#open-problem")).to_contain_text(f"This file is not a record: {why}")
    with (tmp_path / "huge.json").open("wb") as huge:
        huge.truncate(32 * 1024 * 1024 + 1)
    reader("#file").set_input_files(huge.name)
    expect(reader("#open-problem")).to_contain_text("larger than 32 MB")


def test_the_viewer_reads_every_engine_up_to_the_latest_and_no_later(visit, sandbox):
    table = sandbox("8C", "2S 3S", stock="", rules={"preset": "crazy_eights"})
    for seat in (0, 1):
        table.act(seat, "pass").ok()
    reader = visit().go(f"/replay#game={table.id}&at=2")
    expect(reader("#headline")).to_have_text("The record is intact.")
    expect(reader("#moment")).to_contain_text("The game is blocked, and won by South.")
    for engine, where, said in [
        (LATEST_ENGINE, "#key-source", "came from the file"),
        (LATEST_ENGINE + 1, "#open-problem", f"upgrade Huit to a version later than {version()}"),
    ]:
        reader.choose_file(
            sealed_again(edited(table.record(), ("entries", 0, "body", "action", "engine"), lambda _, its=engine: its))
        )
        expect(reader(where)).to_contain_text(said)


def test_on_plain_http_the_viewer_says_what_it_could_not_check(visit, finished):
    reader = visit(host=PLAIN_HOST).go(f"/replay#game={finished.id}")
    expect(reader("#headline")).to_contain_text("Not verified")
    expect(reader("#checks .undone")).to_have_text([re.compile("not checked")] * 4)
    assert reader.page.evaluate(_HANDS) == [["2H", "3H"], ["6C", "9C", "4H"]]


def test_the_hands_worked_out_from_the_secret_agree_with_the_servers(visit, api, sandbox):
    three = [{"name": "North"}, {"name": "East"}, {"name": "South"}]
    presets = [ruleset["name"] for ruleset in api.get("/v1/rulesets").ok()["rulesets"]]
    tables = [api.create(three, rules={"preset": preset}, dealer=n % 3) for n, preset in enumerate(presets)]
    tables.append(api.create(three, rules={"packs": 2, "hand_size": 13}))
    tables.append(api.create(three, deck=list(reversed(CARDS[:-1]))))
    tables.append(sandbox("2H 3C 4C", "4D 6C 9C", "2D 3D 9D", seats=three, stock=""))
    # Only a queen may start, and two cards are left: most deals are repeated, and the stock soon runs out.
    effects = {rank: {"skip": True} for rank in ("7", "8", "9", "10", "J", "K", "A")}
    for _ in range(3):
        rules = {"lowest_rank": "7", "hand_size": 10, "effects": effects}
        tables.append(api.create([three[0], {"open": True}, {"open": True}], rules=rules))
        tables[-1].join("East", entropy="c0ffee").ok()
        tables[-1].join("South").ok()
    reader, seen = visit().go("/replay"), set()
    for table in tables:
        for seat in (1, 2):
            table.play(7).act(seat, "resign")
        seen |= {event["type"] for entry in table.log() for event in entry["body"]["events"]}
        assert_the_page_sees_what_the_server_does(reader, table)
    assert {"reshuffled", "resigned", "drew"} <= seen


def assert_the_page_sees_what_the_server_does(reader, table):
    record = table.record()
    opened = json.loads(reader.page.evaluate(_OPEN, json.dumps(record)))
    assert opened["fault"] is None
    assert len(opened["hands"]) == len(record["entries"])
    for seq, (hands, board) in enumerate(zip(opened["hands"], opened["boards"], strict=True)):
        states = [table.get(f"/states/{seq}?seat={seat}").ok() for seat in range(3)]
        assert hands == [state["you"]["hand"] for state in states]
        for mine, theirs in zip([board, *board.pop("seats")], [states[0], *states[0]["seats"]], strict=True):
            in_both = mine.keys() - {"reserved", "handovers", "firstKind", "untimed", "forfeited"}
            assert {name: mine[name] for name in in_both} == {name: theirs[name] for name in in_both}


def test_a_record_in_format_2_is_checked_and_told(visit, api, sandbox, arbiter_key):
    seats, arbiter = [{"open": True}, {"name": "East"}, {"open": True}], arbiter_key
    short = sandbox("2H 3C", "4D 6C", "2D 3D", seats=[seats[0], seats[1], seats[1]], stock="")
    short.as_host("/start").ok()
    short.act(1, "draw").ok()
    first = api.create(seats)
    first.join("Gone", entropy="aa").ok()
    first.leave(0).ok()
    first.join("North").ok()
    first.as_host("/start").ok()
    api.post(f"{first.path}/clock", {"turn_seconds": 600}, arbiter).ok()
    first.tokens[1] = first.post("/seats/1/substitute", {"name": "West"}, 1).ok()["token"]
    first.won_by(0).post("/disputes", {"seq": 6}, 0).ok()
    api.post(f"{first.path}/disputes/0-1/ruling", {"decision": "upheld", "remedy": {"winners": [1]}}, arbiter).ok()
    reader = visit().go(f"/replay#game={first.id}&at=6")
    expect(reader("#headline")).to_have_text("The record is intact.")
    expect(reader("#moment")).to_have_text("Another person takes over seat 2.")
    expect(reader("#seats bdi")).to_have_text(["North", "West"])
    expect(reader("#moments li").nth(1)).to_contain_text("Player 1 sits down.")  # and not North, who came later
    expect(reader("#findings")).to_contain_text("the game is won by West.")
    reader.press("Last")
    expect(reader("#status")).to_have_text("Won by West, by a ruling")
    for table in (short.won_by(1), first, first.go_on().won_by(1)):
        assert_the_page_sees_what_the_server_does(reader, table)


def test_the_pages_say_who_signed_and_that_the_table_cannot(visit, sandbox):
    table = sandbox("2H 3H", "4H 6C", seats=[{"name": "North", "public_key": NORTH.public_key}, {"name": "South"}])
    north = visit().sit(table, 0)
    expect(north("#signing")).to_contain_text("This page does not sign")
    expect(north("#actions")).to_be_hidden()
    expect(visit().sit(table, 1)("#signing")).to_be_hidden()
    assert NORTH.act(table, 0, "pass").status == 409
    NORTH.act(table, 0, {"type": "play", "card": "2H"}).ok()
    table.act(1, "resign").ok()
    table.post("/disputes", {"seq": 1}, 0).ok()
    north.go(f"/replay#game={table.id}&at=1")
    expect(north("#headline")).to_have_text("The record is intact.")
    expect(north("#checks .done")).to_contain_text(["Players' own signatures (2): checked"])
    expect(north("#signers")).to_contain_text(f"The seat of North signs with {NORTH.public_key}")
    expect(north("#moments .signed")).to_have_count(2)
    expect(north("#findings")).to_contain_text("The player's own key signed it.")
    elsewhere = visit(host=PLAIN_HOST).go(f"/replay#game={table.id}")
    expect(elsewhere("#checks .undone")).to_contain_text(
        ["Players' own signatures (1): not checked"]
    )  # it gets no refusal


def test_a_match_is_followed_from_deal_to_deal_on_the_server_and_in_a_file(visit, api):
    first = api.create([{"name": "North"}, {"name": "South"}], match={"points": 300}).won_by(0)
    second = first.go_on().play(4).won_by(1)
    totals = [str(total) for total in second.get("/match").ok()["totals"]]
    reader = visit().go(f"/replay#game={first.id}")
    expect(reader("#headline")).to_have_text("Intact so far. Play is not over yet.")
    expect(reader("#scores .total")).to_have_text(totals)
    reader.page.get_by_role("link", name="Next deal").click()
    expect(reader("#game-title")).to_have_text(f"Game {second.id} · Deal 2")
    with reader.page.expect_download() as download:
        reader.press("Download the record")
    record = json.loads(download.value.path().read_bytes())
    assert unsealed(record) == unsealed(second.get("/match/record").ok())
    reader.press("Open another")
    reader.choose_file(record)
    reader.page.get_by_role("link", name="Deal 2").click()
    expect(reader("#game-title")).to_have_text("game.json · Deal 2")
    expect(reader("#headline")).to_have_text("Intact so far, but no deal ends the match.")
    reader.page.go_back()
    expect(reader("#choose")).to_be_visible()
    reader.choose_file(record | {"deals": record["deals"][::-1]})
    expect(reader("#headline")).to_have_text("Deal 1 · The record is wrong: it is not the first deal of a match.")


def test_a_match_that_has_gone_on_since_it_was_opened_is_still_downloaded_with_its_seal(visit, api):
    second = api.create(match={"deals": 2}).won_by(0).go_on()
    reader = visit().go(f"/replay#game={second.id}")
    expect(reader("#headline")).to_have_text("Intact so far. Play is not over yet.")
    second.post("/seats/0/token", None, 0).ok()
    expect(reader("#moments")).to_contain_text("moves to another device")
    expect(reader("#headline")).to_have_text("Intact so far. Play is not over yet.")
    with reader.page.expect_download() as download:
        reader.press("Download the record")
    assert huit.verify(download.value.path()).sealed


def test_a_pasted_link_and_a_short_id_open_what_they_name(visit, finished):
    south = visit().hold_seat(finished, 1)
    for typed, moment in [
        (f" http://elsewhere/replay#game={finished.id}&at=1&refusal=1-1 ", "Refused: South tried to play 9♣"),
        (finished.id[:6].upper(), "The game is created."),
    ]:
        south.go("/").go("/replay")("#by-id input").fill(typed)
        south.press("Open")
        expect(south("#moment")).to_contain_text(moment)


def test_the_record_is_downloaded_and_followed_after_the_seat_has_moved(visit, sandbox):
    table = sandbox("2H 3H", "4H 6C")
    south = visit().hold_seat(table, 1).go(f"/replay#game={table.id}")
    south.allow("401", "/v1/games/")
    expect(south("#checks")).to_contain_text("The hash of 1 entry")
    table.post("/seats/1/token", None, 1).ok()
    with south.page.expect_download() as download:
        south.press("Download the record")
    assert json.loads(download.value.path().read_bytes())["game"] == table.id
    expect(south("#moments")).to_contain_text("The seat of South moves to another device.")


def test_on_a_phone_next_stays_under_the_finger_and_a_tap_in_the_list_shows_the_table(phone, api):
    table = api.create(4).play(8).won_by(0)
    reader, places = phone().go(f"/replay#game={table.id}"), set()
    expect(reader("#forward")).to_be_visible()
    for _ in table.log():
        places.add(str(reader("#forward").bounding_box()))
        reader.press("Next")
    assert len(places) == 1
    reader("#download").scroll_into_view_if_needed()
    reader.touch(reader("#moments button").nth(2))
    expect(reader("#piles")).to_be_in_viewport(ratio=1)
