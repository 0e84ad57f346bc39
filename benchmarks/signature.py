"""Prints a signature of the moves that each strategy plays in fixed games. A pure speed-up keeps it."""

import hashlib
import time

from benchmarks.scoreboard import Scoreboard
from sweepwise import FirstClick, Level, Simulation, Strategy
from sweepwise_server.engine.control import Control
from sweepwise_server.games.simulate import record_game
from sweepwise_server.warmup import warm_up

STRATEGIES = ("basic", "patterns", "safest", "fast", "best")
BOARDS = (("expert", FirstClick.SAFE), ("expert", FirstClick.ZERO), ("16x16x60", FirstClick.ANY))
GAMES = 60
SEED = 3000


def signature(strategy: str) -> str:
    digest = hashlib.sha256()
    for level, first_click in BOARDS:
        simulation = Simulation(Level.parse(level), first_click, Strategy(strategy), SEED)
        for index in range(GAMES):
            digest.update(
                " ".join(str(move.cell) for move in record_game(simulation, index, Control()).moves).encode()
            )
    return digest.hexdigest()[:12]


def main() -> None:
    board = Scoreboard("signature")
    warm_up()
    for strategy in STRATEGIES:
        started = time.process_time()
        board.note(f"{strategy:9} {signature(strategy)}  {time.process_time() - started:.2f} s")


if __name__ == "__main__":
    main()
