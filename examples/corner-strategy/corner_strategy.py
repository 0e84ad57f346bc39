"""A Sweepwise strategy: a guess is worth more where it may show a zero, as corners often do."""

import math

from sweepwise import Analysis, Cell, Position


def choose(position: Position, analysis: Analysis, bonus: float = 0.1) -> Cell:
    """Called for the first click, and whenever no cell is proven safe."""
    covered, risk = position.covered, analysis.probabilities

    def worth(cell: Cell) -> float:
        around = cell.neighbours(position.width, position.height)
        zero = math.prod(1 - risk[y, x] for x, y in around if covered[y, x])
        return float((1 - risk[cell.y, cell.x]) * (1 + bonus * zero))

    cells = (Cell(x, y) for y in range(position.height) for x in range(position.width))
    return max((cell for cell in cells if covered[cell.y, cell.x]), key=worth)
