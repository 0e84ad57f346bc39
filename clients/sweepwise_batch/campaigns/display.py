"""What the campaign commands show in a terminal. Progress and notices go to standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from sweepwise.terminal import percent, plain


def notify(message: str) -> None:
    print(plain(message), file=sys.stderr)


def print_figures(title: str, figures: Iterable[tuple[str, str]]) -> None:
    rows = [(plain(label), plain(text)) for label, text in figures]
    width = max(len(label) for label, _ in rows)
    print(plain(title))
    for label, text in rows:
        print(f"  {label:<{width}}  {text}")


def percent_range(interval: tuple[float, float]) -> str:
    return f"{percent(interval[0], 2)} to {percent(interval[1], 2)}"


@contextmanager
def progress_bar(total: int, done: int) -> Iterator[Callable[[int, str], None]]:
    """Yields a function that takes the games done and a running figure. Only a terminal gets a bar."""
    if not sys.stderr.isatty():
        yield lambda games, figure: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (
        BarColumn(bar_width=24),
        TextColumn("{task.completed:,}/{task.total:,}"),
        TextColumn("{task.description}", markup=False),
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=2) as bar:
        task = bar.add_task("starting", total=total, completed=min(done, total))
        yield lambda games, figure: bar.update(task, completed=min(games, total), description=figure)
