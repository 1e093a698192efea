"""A person with a browser of their own."""

import json
import re
import time

from playwright.sync_api import expect

from huit.rules.cards import SUIT_OF

PHONE = {"width": 390, "height": 844}
# A name that the browser maps to loopback, but does not trust as it does localhost: like a phone on the local network.
PLAIN_HOST = "huit.test"

# One call for each move, since a game can take hundreds. It presses what a person would.
_PRESS_SOMETHING = """() => {
    if (document.body.matches(".shifting")) return false;
    const control = document.querySelector("#suits[open] #suit-choices button")
        ?? document.querySelector("#mine[aria-busy=false] #hand .playable")
        ?? document.querySelector("#mine[aria-busy=false] :is(#draw, #pass).offered");
    control?.click();
    return Boolean(control);
}"""
_ADD_TO_CREATION = """fields => {
    const send = fetch;
    const completed = init => ({...init, body: JSON.stringify({...JSON.parse(init.body), ...fields})});
    window.fetch = (url, init) => send(url, url.endsWith("/v1/games") ? completed(init) : init);
}"""


class Visitor:
    def __init__(self, context, url, has_touch):
        self.context = context
        self.has_touch = has_touch
        self.url = url
        self.page = context.new_page()
        self.may_ask = ["data:"]  # beside `url`
        self.errors = []
        self.requests = []
        self.questions = []
        self.answer = True  # to each question: yes, no, or the text that it asks for
        self.meanwhile = None  # what happens while a question is on screen
        self._allowed = []
        context.on("console", lambda message: message.type == "error" and self.errors.append(message))
        context.on("weberror", lambda error: self.errors.append(error.error))
        context.on("request", lambda request: self.requests.append(request))
        context.on("dialog", self._reply)

    def __call__(self, selector):
        return self.page.locator(selector)

    def allow(self, failure, path):
        """Chromium itself logs each failed request. Allow those that a test provokes."""
        self._allowed.append((re.compile(f"Failed to load resource: .*({failure})"), re.compile(path)))

    def unexpected_errors(self):
        def allowed(error):
            url = getattr(error, "location", {}).get("url", "")
            return any(text.match(str(error)) and path.search(url) for text, path in self._allowed)

        return [f"{error} {getattr(error, 'location', '')}" for error in self.errors if not allowed(error)]

    def go(self, address):
        self.page.goto(address if "://" in address else self.url + address)
        return self

    def press(self, name):
        self.touch(self.page.get_by_role("button", name=name, exact=True))

    def touch(self, control):
        """It waits, as a person does, until the table is steady."""
        control.tap() if self.has_touch else control.click()

    def play(self, card):
        self.touch(self.card(card))

    def wait_until_steady(self):
        expect(self("body.shifting, #mine[aria-busy=true]")).to_have_count(0)

    def tap_twice(self, control, seconds_apart):
        """Each touch says when it happened, so a slow machine does not lengthen the gap."""
        control.tap(trial=True)
        box, devtools, first = control.bounding_box(), self.context.new_cdp_session(self.page), time.time()
        finger = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        for at in (first, first + seconds_apart):
            time.sleep(max(0, at - time.time()))
            for kind, fingers in (("touchStart", [finger]), ("touchEnd", [])):
                devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers, "timestamp": at})

    def choose(self, **choices):
        """In the form for a new game."""
        for name, value in choices.items():
            field = self(f"#new-game [name={name}]")
            field.fill(str(value)) if name == "target_number" else field.select_option(str(value))
        return self

    def invite(self, name, **choices):
        self.go("/").choose(**choices)("#new-game [name=player]").fill(name)
        self.touch(self("#new-game [value=friends]"))
        return self("#invite-link input").input_value()

    def join(self, link, name):
        self.go(link)("#join [name=player]").fill(name)
        self.touch(self("#join-form button"))
        expect(self("#game")).to_be_visible()
        return self

    def deal_these(self, *hands, stock="KS QS 9S 6S 4S"):
        """The games that this device creates get known cards, with the 5 of hearts on top."""
        position = {"hands": [hand.split() for hand in hands], "discard": ["5H"], "stock": stock.split()}
        self.page.add_init_script(f"({_ADD_TO_CREATION})({json.dumps({'position': position})})")
        return self

    def stack_the_deck(self, top):
        """The games that this device creates are dealt from a pack of 52 that has these cards on top."""
        deck = list(dict.fromkeys([*top.split(), *SUIT_OF]))
        self.page.add_init_script(f"({_ADD_TO_CREATION})({json.dumps({'deck': deck})})")
        return self

    def open_desk(self, key):
        self.go("/desk")("#unlock input").fill(key)
        self.touch(self("#unlock button"))
        expect(self("#desk")).to_be_visible()
        return self

    def hold_seat(self, table, seat, **more):
        """As if this device had joined the game."""
        saved = json.dumps({"game": table.id, "seat": seat, "token": table.tokens[seat], "at": 0} | more)
        self.go("/static/icon.svg").page.evaluate(
            "([key, saved]) => localStorage.setItem(key, saved)", [f"huit.seat.{table.id}.{seat}", saved]
        )
        return self

    def sit(self, table, seat=0, **more):
        self.hold_seat(table, seat, **more).go(f"/#game={table.id}&seat={seat}")
        expect(self("#game")).to_be_visible()
        return self

    def card(self, card):
        return self(f"#hand button[value='{card}']")

    def hand(self):
        return self("#hand button").evaluate_all("buttons => buttons.map(button => button.value)")

    def game_id(self):
        expect(self("#game")).to_be_visible()
        return re.search("game=(\\w+)", self.page.url)[1]

    def move_if_on_turn(self):
        return self.page.evaluate(_PRESS_SOMETHING)

    def has_finished(self):
        return self("#game").get_attribute("data-status") == "finished"

    def choose_file(self, content, name="game.json"):
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        self("#file").set_input_files({"name": name, "mimeType": "application/json", "buffer": data})

    def posts(self, ending):
        return [request for request in self.requests if request.method == "POST" and request.url.endswith(ending)]

    def _reply(self, dialog):
        self.questions.append(dialog.message)
        if self.meanwhile:
            self.meanwhile()
        if self.answer is False:
            dialog.dismiss()
        else:
            dialog.accept(None if self.answer is True else self.answer)
