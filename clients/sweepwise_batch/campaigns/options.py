"""The options that the campaign commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sweepwise.errors import InvalidInput

MAX_GAMES = 10**12

StoreOption = Annotated[
    Path | None,
    Option(
        "--store",
        envvar="SWEEPWISE_STORE",
        metavar="FILE",
        help="The SQLite file of campaigns. Default: campaigns.sqlite in your data folder.",
    ),
]
SchedulerOption = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Play on the workers of this Dask scheduler."),
]
FreshOption = Annotated[
    bool, Option("--fresh", help="Forget what is stored for these settings, and play every game again.")
]


def check_games(games: int) -> None:
    if games > MAX_GAMES:
        raise InvalidInput(f"{games} games are refused: a campaign holds at most {MAX_GAMES:,}")


def check_output(path: Path, store: Path) -> None:
    """Finds a mistyped path before the games are played, not after."""
    if path.is_dir() or not path.parent.is_dir():
        raise InvalidInput(f"cannot write {path}: give a file's name, in a folder that exists")
    if path.resolve() == store.resolve():
        raise InvalidInput(f"{path} holds the campaigns themselves: write to another file")
