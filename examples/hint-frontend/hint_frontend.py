"""A Sweepwise frontend: one move, and nothing that spoils the rest."""

from pathlib import Path

from sweepwise import Endpoint, formats
from sweepwise.options import StrategyOption, with_endpoint
from sweepwise.terminal import percent


@with_endpoint
def hint(file: Path, strategy: StrategyOption = "best", *, endpoint: Endpoint) -> None:
    """Name the one cell to open next.

    Examples:
      sweepwise hint board.txt
    """
    with endpoint.connect() as solver:
        best = solver.solve(formats.read_file(file).position, strategy=strategy).best
    print(f"Open {best.cell}: {percent(best.safety)} safe" if best else "The board is finished")
