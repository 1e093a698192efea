"""Every rule case, played over HTTP."""

from contextlib import closing

import pytest

from tests.rules.notation import CASE_FILES, observe, read_cases, read_setup, read_steps


@pytest.mark.parametrize("path", CASE_FILES, ids=lambda path: path.stem)
def test_the_api_rules_as_the_cases_say(sqlite_server, path):
    with closing(sqlite_server.client()) as client:
        for name, lines in read_cases(path):
            rules, position = read_setup(lines)
            table = client.create(len(position["hands"]), rules=rules, position=position)
            for step in read_steps(lines):
                before = table.view(step.seat)
                reply = table.act(step.seat, step.action)
                if step.refused:
                    assert (reply.problem, table.view(step.seat)) == ((409, step.refused), before), (name, step.line)
                else:
                    shown = {key: observe(reply.ok()["game"], key) for key in step.shows}
                    assert shown == step.shows, (name, step.line)
