"""Plays a bot to the end on a client that was generated from the contract, and prints the game's id."""

import sys

from huit_client import AuthenticatedClient, Client
from huit_client.api.games import act, create_game, get_game
from huit_client.api.log import get_log
from huit_client.models import Acted, Bot, CreatedGame, Game, Log, NewGame, NewSeat, SeatGame

created = create_game.sync(client=Client(sys.argv[1]), body=NewGame([NewSeat(name="North"), NewSeat(bot=Bot.STRONG)]))
assert isinstance(created, CreatedGame) and created.tokens[0]
seat, game_id = AuthenticatedClient(sys.argv[1], created.tokens[0]), created.game.id
seen = get_game.sync(game_id, client=seat)
assert isinstance(seen, Game)
game: Game | SeatGame = seen
while game.you and game.you.legal_actions:
    acted = act.sync(game_id, client=seat, body=game.you.legal_actions[0])
    assert isinstance(acted, Acted)
    game = acted.game
assert isinstance(get_log.sync(game_id, client=seat), Log)
print(game_id)
