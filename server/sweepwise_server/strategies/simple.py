"""Guesses with no look-ahead: a random cell, or the safest."""

from sweepwise_server.engine.board import UNKNOWN, unknown_around
from sweepwise_server.engine.workspace import risk_of
from sweepwise_server.jit.bits import count_bits, mix
from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.strategies.player import Player


@inline
def _chance_key(player: Player) -> int:
    """Differs from guess to guess, yet depends only on the seed and the position."""
    return mix(mix(player.seed) ^ player.workspace.board.unknown)


@kernel
def random_cell(player: Player) -> int:
    board = player.workspace.board
    skip = (_chance_key(player) >> 8 & 0xFFFFFFFFFFFF) % board.unknown
    cell = 0
    while skip >= 0:
        cell += 1
        skip -= board.state[cell] == UNKNOWN
    return cell


@kernel
def safest_cell(player: Player) -> int:
    """Ties go to the cell with the fewest unknown neighbours, which is the likeliest to open an area."""
    workspace, board = player.workspace, player.workspace.board
    best, lowest, chance_key = 0, 1 << 62, _chance_key(player)
    for cell in range(board.size):
        if board.state[cell] == UNKNOWN:
            tie = (
                count_bits(unknown_around(board, cell))
                if player.corners
                else mix(chance_key ^ cell) & 0xFFFFF
            )
            rank = int(risk_of(workspace, cell) * 1e11 + 0.5) << 20 | tie
            if rank < lowest:
                best, lowest = cell, rank
    return best
