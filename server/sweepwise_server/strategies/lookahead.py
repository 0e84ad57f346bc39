"""Expectimax over the numbers that a cell could show, with the learned win chance at the leaves.

A line is followed while its share of the `budget` lasts, so likely outcomes are searched deepest.
"""

import math

from sweepwise_server.engine.board import mines_around, show, undo, unknown_around
from sweepwise_server.engine.count import count, settle_certain
from sweepwise_server.engine.deduce import apply_single_rules
from sweepwise_server.engine.workspace import COUNTED
from sweepwise_server.jit.bits import count_bits
from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.strategies.choices import list_choices
from sweepwise_server.strategies.features import describe
from sweepwise_server.strategies.network import rate_position
from sweepwise_server.strategies.player import MAX_DEPTH, Player

_BUDGET_FOR_A_SAFE_CELL = 4.0
_BUDGET_FOR_A_GUESS = 10.0
_NEGLIGIBLE = 0.002
"""Once the numbers not yet tried are together this unlikely, they are taken to be like the others."""
_DEAD_DISCOUNT = 0.9
"""A cell that can show only one number is a risk for nothing."""


@kernel
def rate(player: Player) -> float:
    """The win chance of the position just counted, without a search. Settles what the count proved."""
    workspace = player.workspace
    if settle_certain(workspace):
        apply_single_rules(workspace.board)
    if not workspace.board.unknown:
        return 1.0
    describe(player)
    return player.outlook.ceiling * rate_position(player.network)


@inline
def _best_reply(player: Player, depth: int, budget: float, log_layouts: float) -> float:
    choices = player.lines[depth]
    list_choices(player, choices, player.replies)
    best, best_value = -1, -1.0
    for index in range(choices.size):
        safety = choices.safety[index]
        if safety > best_value:
            value = expect(player, choices.cell[index], safety, log_layouts, depth + 1, 0.0)
            if value > best_value:
                best, best_value = index, value
    if best >= 0 and budget >= 3 * _BUDGET_FOR_A_GUESS:
        safety = choices.safety[best]
        return expect(
            player, choices.cell[best], safety, log_layouts, depth + 1, budget - _BUDGET_FOR_A_GUESS
        )
    return best_value


@kernel
def _search(player: Player, depth: int, budget: float) -> float:
    workspace, outlook = player.workspace, player.outlook
    rated, log_layouts, searched = rate(player), workspace.log_layouts, -1.0
    if budget < _BUDGET_FOR_A_SAFE_CELL or depth >= MAX_DEPTH or not workspace.board.unknown:
        return rated
    if player.work_done > player.work:
        return rated
    if outlook.safe_cell:
        searched = expect(player, outlook.safe_cell, 1.0, log_layouts, depth + 1, budget - 1)
    elif outlook.forced_cell:
        safety = 1 - workspace.risk[outlook.forced_cell]
        searched = expect(player, outlook.forced_cell, safety, log_layouts, depth + 1, budget - 1)
    elif budget >= _BUDGET_FOR_A_GUESS:
        searched = _best_reply(player, depth, budget, log_layouts)
    return rated if searched < 0 else rated + player.trust * (searched - rated)


@kernel
def expect(player: Player, cell: int, safety: float, log_layouts: float, depth: int, budget: float) -> float:
    """The win chance of opening `cell` in a position with so many layouts."""
    workspace, board = player.workspace, player.workspace.board
    trail_size, fewest = board.trail_size, mines_around(board, cell)
    seen, won, progress, chance = 0.0, 0.0, 0.0, 0.0
    for number in range(fewest, fewest + count_bits(unknown_around(board, cell)) + 1):
        show(board, cell, number)
        if count(workspace) == COUNTED and not workspace.hard_parts:
            chance = math.exp(workspace.log_layouts - log_layouts) / safety
            seen += chance
            won += chance * _search(player, depth, budget * chance)
            progress += chance * (player.outlook.safe_cell > 0 or not board.unknown)
        player.work_done += workspace.effort
        undo(board, trail_size)
        if seen > 1 - _NEGLIGIBLE:
            break
    if not seen:
        return 0.0
    player.progress = progress / seen
    return safety * won / seen * (_DEAD_DISCOUNT if chance > 1 - 1e-9 and safety < 1 else 1.0)
