"""An audit that could not fail would show nothing."""

import json

from tests.faults.site import Site


def test_the_audit_finds_a_lost_move_a_changed_one_and_one_that_nobody_was_told_of(tmp_path):
    with Site(tmp_path, instances=1) as site:
        server, player = site.servers[0], site.player()
        lost, changed, doubled = games = [player.create() for _ in range(3)]
        for game in games:
            player.move(game)
        site.end_games()
        site.audit()

        server.sql("DELETE FROM entries WHERE game_id = :game AND seq = 1", game=lost)
        server.edit_entry(changed, 1, lambda text: text.replace("player", "bot"))
        site.ledger.entries[doubled].popitem()
        findings = site.examine()

    assert games_in(findings.lost) == {lost, changed}
    assert games_in(findings.doubled) == {changed, doubled}
    assert {fault.partition(":")[0] for fault in findings.invalid} == {lost, changed, "huit db check"}


def games_in(identities):
    return {json.loads(identity)[0]["game"] for identity in identities}
