"""A reader of an app's feed."""


class Feed:
    def __init__(self, get, key):
        """`get` takes a path and a credential, and returns the answer's JSON."""
        self._get, self._key, self.cursor, self.events = get, key, "", []

    @classmethod
    def through(cls, client, key):
        return cls(lambda path, token: client.get(path, token).ok(), key)

    def page(self, query=""):
        page = self._get(f"/v1/events?after={self.cursor}&{query}", self._key)
        self.cursor = page["next"]
        self.events += page["events"]
        return page

    def rest(self, query=""):
        """All that follows the cursor."""
        had = len(self.events)
        while self.page(query)["has_more"]:
            pass
        return self.events[had:]


def logs_in(events):
    """Each game's entries, as the events give them."""
    logs = {}
    for event in events:
        if event["type"] == "entry":
            logs.setdefault(event["game"], []).append(event["entry"])
    return logs
