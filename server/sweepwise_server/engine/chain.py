"""A Markov chain over layouts, for positions that are too hard to count.

Layouts that break a number are allowed at a price, because the ones that fit are too far apart for small
steps to connect them. A cell is tallied only while all the numbers next to it are satisfied.
"""

import math

import numpy as np

from sweepwise_server.engine.board import MAX_CELLS, UNKNOWN, Board, need, neighbour, numbers_around
from sweepwise_server.engine.sample import uniform
from sweepwise_server.engine.workspace import Workspace
from sweepwise_server.jit.bits import lowest_bit
from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.jit.memory import Struct, array

_PRICE = 3.5
"""Each mine that a number has too many or too few makes a layout e**3.5 times less likely."""
_WARM_UP_SWEEPS = 40


class Chain(Struct):
    cell_count: int
    mines: int
    log_odds: float
    """The weight of a mine. It is steered so that the total comes out right."""
    cells = array(np.int32, MAX_CELLS)
    lacking = array(np.int8, MAX_CELLS)
    mined = array(np.float64, MAX_CELLS)
    tallied = array(np.float64, MAX_CELLS)


@inline
def _flip(chain: Chain, workspace: Workspace, cell: int) -> int:
    """Returns by how much the numbers are broken more than before."""
    board, change = workspace.board, 1 - 2 * workspace.layout[cell]
    workspace.layout[cell] += change
    chain.mines += change
    damage, numbers = 0, numbers_around(board, cell)
    while numbers:
        number = neighbour(board, cell, numbers)
        numbers &= numbers - 1
        damage += abs(chain.lacking[number] - change) - abs(chain.lacking[number])
        chain.lacking[number] -= change
    return damage


@kernel
def _propose(chain: Chain, workspace: Workspace, cell: int, other: int, price: float) -> None:
    """Flips `cell`, and `other` unless it is 0, by the Metropolis rule."""
    mines = chain.mines
    damage = _flip(chain, workspace, cell) + (_flip(chain, workspace, other) if other else 0)
    gain = (chain.mines - mines) * chain.log_odds - damage * price
    if gain < 0 and uniform(workspace) > math.exp(gain):
        _flip(chain, workspace, cell)
        if other:
            _flip(chain, workspace, other)


@inline
def _is_settled(chain: Chain, board: Board, cell: int) -> bool:
    numbers = numbers_around(board, cell)
    while numbers and not chain.lacking[cell + board.step[lowest_bit(numbers)]]:
        numbers &= numbers - 1
    return not numbers


@kernel
def run_chain(chain: Chain, workspace: Workspace, sweeps: int) -> None:
    """Tallies the frontier of the loaded board, for so many sweeps or until it is stopped."""
    board = workspace.board
    for cell in range(board.size):
        workspace.layout[cell], chain.lacking[cell] = 0, need(board, cell)
        chain.cells[chain.cell_count] = cell
        chain.cell_count += board.state[cell] == UNKNOWN and numbers_around(board, cell) != 0
    density = board.density or (board.mines_left + 0.5) / (board.unknown + 1)
    chain.log_odds = math.log(density / (1 - density))
    for sweep in range(sweeps):
        price = _PRICE * min((sweep + 10) / _WARM_UP_SWEEPS, 1.0)
        for index in range(chain.cell_count):
            cell = chain.cells[index]
            _propose(chain, workspace, cell, 0, price)
            pick = int(uniform(workspace) * 25)
            other = cell + (pick // 5 - 2) * board.stride + pick % 5 - 2
            is_frontier = (
                0 < other < board.size and board.state[other] == UNKNOWN and numbers_around(board, other) != 0
            )
            if is_frontier and workspace.layout[other] != workspace.layout[cell]:
                _propose(chain, workspace, cell, other, price)
            if _is_settled(chain, board, cell):
                chain.mined[cell] += workspace.layout[cell] * price**8
                chain.tallied[cell] += price**8
            if workspace.stop[0]:
                return
        if not board.density:
            expected = chain.mines + (board.unknown - chain.cell_count) / (1 + math.exp(-chain.log_odds))
            chain.log_odds += (
                0.1 * (board.mines_left - expected) / (board.unknown * density * (1 - density) + 1)
            )
