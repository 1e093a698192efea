"""A pytest plugin that writes down each record on which the tests ask for a verdict, and that verdict."""

import json
import os
from pathlib import Path

from huit.record.verify import game, match

JUDGED = {}


def noting(check, report_of):
    def noted(record, *given, **named):
        outcome = check(record, *given, **named)
        if not given and not named:  # the viewer takes no pinned key and no receipt
            report = report_of(outcome)
            JUDGED[json.dumps(record)] = [report.verdict, report.entry, report.why and report.why.en]
        return outcome

    return noted


game.verify_game = noting(game.verify_game, lambda report: report)
match.verify_match = noting(match.verify_match, lambda report: report.overall)


def pytest_sessionfinish():
    Path(os.environ["JUDGED_RECORDS"]).write_text(json.dumps(JUDGED))
