"""Keeping feeds in order when nobody reads them: news is numbered, and old events are deleted."""

import time

from huit.record import times
from huit.referee.feed.reading import KEPT_MS, expire
from huit.referee.live.rounds import Rounds


class FeedUpkeep(Rounds):
    name = "feed_upkeep"
    pause_seconds = 10

    def round(self) -> None:
        feeds = self._referee.feeds
        for app_id in feeds.apps_with_news():
            while not self.stopped.is_set() and feeds.publish(app_id):
                time.sleep(0.01)  # lets moves in
        for app_id in feeds.apps_with_events_from_before(times.now() - KEPT_MS):
            expire(self._referee, app_id)
