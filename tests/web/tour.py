"""A walk through every screen, in any language and at any size. It stops on each, with that screen's name."""

from playwright.sync_api import expect

from tests.harness.signing import NORTH

FRIENDS = [{"name": name} for name in ("North", "Jean-Baptiste", "Jean-Christophe", "Jean-Philippe")]


def tour(visitor, api, sandbox, arbiter_key):
    for part in (_before_the_deal, _at_the_table, _afterwards, _at_the_desk):
        for name, shows in part(visitor, api, sandbox, arbiter_key):
            expect(visitor(shows).first).to_be_visible()
            visitor.wait_until_steady()
            yield name


def _before_the_deal(visitor, api, sandbox, arbiter_key):
    visitor.go("/")
    yield "home", "#presets label"
    visitor.choose(goal="points")
    yield "the terms of a match", "[name=scoring]"
    visitor.page.get_by_label("jokers").check()
    visitor.touch(visitor("#change-rules"))
    for opener in (visitor("#rule-several"), visitor("#rule-more-JK"), *visitor("#house summary").all()):
        visitor.touch(opener)
    yield "house rules", "#house-differences li"
    visitor.allow("422", "/v1/rules/preview")
    visitor.touch(visitor("#rule-effects-JK-stack_with-K"))
    yield "a conflict", "#house-cards .problem"
    terms = {"match": {"points": 100}, "turn_seconds": 60, "rules": {"hand_size": 5, "several": True}}
    table = api.create([*FRIENDS[:2], {"open": True}, {"open": True}], **terms)
    visitor.go(f"/#game={table.id}&invite={table.created['invite']}")
    yield "invitation", "#join-form"
    visitor.sit(table, 0, host_token=table.created["host_token"], invite=table.created["invite"])
    yield "waiting room", "#start"
    visitor.touch(visitor("#move-seat"))
    yield "moving a seat", "#moving"
    other = api.create(FRIENDS[:2])
    visitor.go(f"/#game={other.id}&seat=1&token={other.tokens[1]}")
    yield "taking a seat over", "#claim"
    visitor.allow("404", "/v1/games/0")
    visitor.go(f"/#game={'0' * 24}")
    yield "failure", "#failure"


def _at_the_table(visitor, api, sandbox, arbiter_key):
    hands = ["3C 8C JD 2H 10H QS AS", "4D 6D", "7C 9C KC", "KH 2S 3S"]
    table = sandbox(*hands, seats=FRIENDS, stock="KS 9S 6S 4S", turn_seconds=300, match={"points": 500})
    visitor.sit(table)
    yield "own turn", "#hand .playable"
    visitor.play("3C")
    yield "a card that cannot be played", "#refusal.problem"
    visitor.play("8C")
    yield "choosing a suit", "#suits"
    visitor.touch(visitor("#suit-choices [value=diamonds]"))
    expect(visitor("#game")).to_have_attribute("data-seq", "1")
    table.act(1, {"type": "play", "card": "4D"}).ok()
    yield "a rival to catch", "#catch.urgent"
    visitor.touch(visitor("#show-rules"))
    yield "rules", "#rules"
    visitor.page.keyboard.press("Escape")
    table.won_by(2)
    yield "between deals", "#final-scores"
    visitor.touch(visitor("#play-on"))
    yield "waiting for the next deal", "#afterwards:has(#play-on[hidden])"
    visitor.sit(sandbox("9H 9C 9D 9S 4D", "4H", stock="KS", rules={"several": True})).play("9H")
    visitor.touch(visitor("#followers button").first)
    yield "choosing more cards", "#followers [aria-pressed=true]"
    visitor.go(f"/#game={api.create(FRIENDS[1:]).id}")
    yield "watching", "#watching"
    visitor.sit(sandbox("2H 3C", "4H", seats=[FRIENDS[0] | {"public_key": NORTH.public_key}, {"bot": "strong"}]))
    yield "a seat that signs", "#signing"


def _afterwards(visitor, api, sandbox, arbiter_key):
    first = api.create(FRIENDS[:3], match={"deals": 2}).play(6).won_by(1)
    last = first.go_on().play(6).won_by(0)
    for seq in (4, 5):
        last.post("/disputes", {"seq": seq, "note": "That was not the card that I saw."}, 0).ok()
    visitor.sit(last)
    yield "end of a match", "#match-end"
    visitor.go("/")
    yield "your games", "#saved-list .waits"
    visitor.go("/replay")
    yield "choosing a replay", "#recent a"
    ruling = {"decision": "upheld", "remedy": {"void": True}, "note": "The deal is void."}
    api.post(f"{last.path}/disputes/0-1/ruling", ruling, arbiter_key).ok()
    visitor.go(f"/replay#game={last.id}&dispute=0-1")
    for summary in ("#other-move summary", "#dispute summary"):
        visitor.touch(visitor(summary))
    yield "replay of a match", "#scores table"
    visitor.go("/").go("/replay").choose_file(first.record() | {"entries": first.record()["entries"][::2]})
    yield "a forged file", "[data-outcome=bad]"


def _at_the_desk(visitor, api, sandbox, arbiter_key):
    table = api.create(FRIENDS[:3], turn_seconds=300).play(3)
    table.post("/disputes", {"seq": 2, "note": "Was it their turn?"}, 1).ok()
    visitor.go("/desk")
    yield "asking for the key", "#unlock"
    visitor.open_desk(arbiter_key)
    yield "desk", "#open-disputes a"
    visitor.touch(visitor(f"#open-disputes a[href*='{table.id}']"))
    visitor("[name=decision][value=upheld]").check()
    yield "ruling in a live game", "#live-seats button"
    first = api.create(FRIENDS[:3], match={"deals": 3}).won_by(0)
    first.post("/seats/1/substitute", {"bot": "strong"}, 1).ok()
    visitor.go(f"/replay#game={first.id}&desk=1").touch(visitor("#rule-here"))
    visitor("[name=remedy][value=points]").check()
    yield "fining a player", ".preview table"
