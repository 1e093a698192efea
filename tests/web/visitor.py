"""A person with a browser of their own."""

import json
import re

from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844}
# A name that the browser maps to loopback, but does not trust as it does localhost: like a phone on the local network.
PLAIN_HOST = "huit.test"

# One call for each move, since a game can take hundreds. It presses what a person would.
_PRESS_SOMETHING = """() => {
    const control = document.querySelector("#suits[open] #suit-choices button")
        ?? document.querySelector("#mine[aria-busy=false] #hand .playable")
        ?? document.querySelector("#mine[aria-busy=false] :is(#draw, #pass).offered");
    control?.click();
    return Boolean(control);
}"""


class Visitor:
    def __init__(self, context, url):
        self.context = context
        self.url = url
        self.page = context.new_page()
        self.may_ask = ["data:"]  # beside `url`
        self.errors = []
        self.requests = []
        self._allowed = []
        context.on("console", lambda message: message.type == "error" and self.errors.append(message))
        context.on("weberror", lambda error: self.errors.append(error.error))
        context.on("request", lambda request: self.requests.append(request))
        context.on("dialog", lambda dialog: dialog.accept())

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
        self.page.get_by_role("button", name=name, exact=True).click()

    def hold_seat(self, table, seat):
        """As if this device had joined the game."""
        saved = json.dumps({"game": table.id, "seat": seat, "token": table.tokens[seat], "at": 0})
        self.go("/static/icon.svg").page.evaluate(
            "([key, saved]) => localStorage.setItem(key, saved)", [f"huit.seat.{table.id}.{seat}", saved]
        )
        return self

    def sit(self, table, seat=0):
        self.hold_seat(table, seat).go(f"/#game={table.id}&seat={seat}")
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
