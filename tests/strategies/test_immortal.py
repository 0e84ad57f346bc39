import numpy as np

from sweepwise import FirstClick, Level, Simulation, Strategy
from sweepwise_server.engine.control import Control
from sweepwise_server.games.simulate import play_games
from training.strength.tune import weights_of_games


def test_immortal_games_estimate_the_win_rate_of_plain_ones():
    level, games = Level.parse("9x9x20"), 60_000
    plain = play_games(Simulation(level, strategy=Strategy("safest"), seed=1234), range(games), Control()).won
    immortal = weights_of_games("safest", level, FirstClick.SAFE, games, seed=1235)
    assert abs(plain.mean() - immortal.mean()) < 3 * np.sqrt((plain.var() + immortal.var()) / games)
    assert immortal.var() < plain.var() / 2
