"""Expectimax over the numbers that a cell could show, with the learned win chance at the leaves.

A line is followed while its share of the `budget` lasts, so likely outcomes are searched deepest.
"""

import math

from sweepwise_server.engine.board import mines_around, show, undo, unknown_around
from sweepwise_server.engine.count import count, settle_certain
from sweepwise_server.engine.deduce import apply_single_rules
from sweepwise_server.engine.workspace import COUNTED
from sweepwise_server.jit.bits import count_bits, mix
from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.strategies.choices import list_choices
from sweepwise_server.strategies.features import describe
from sweepwise_server.strategies.network import rate_position
from sweepwise_server.strategies.player import LEAF_MEMO, MAX_DEPTH, Leaf, Player

_BUDGET_FOR_ONE_MOVE = 3.0
_BUDGET_FOR_A_GUESS = 10.0
_REPLIES = 2
_NEGLIGIBLE = 0.002
"""Once the numbers not yet tried are together this unlikely, they are taken to be like the others."""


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
    list_choices(player, choices, _REPLIES)
    best, best_value = -1, -1.0
    for index in range(choices.size):
        safety = choices.safety[index]
        if safety > best_value:
            value = expect(player, choices.cell[index], safety, log_layouts, depth + 1, 0.0)
            if value > best_value and not player.is_dead:
                best, best_value = index, value
    if best >= 0 and budget >= 3 * _BUDGET_FOR_A_GUESS:
        safety = choices.safety[best]
        return expect(
            player, choices.cell[best], safety, log_layouts, depth + 1, budget - _BUDGET_FOR_A_GUESS
        )
    return best_value


@kernel
def _search(player: Player, depth: int, budget: float, log_layouts: float) -> float:
    """Goes one move on from the position just rated. Returns -1 if there is no move to try."""
    outlook = player.outlook
    if outlook.safe_cell:
        return expect(player, outlook.safe_cell, 1.0, log_layouts, depth + 1, budget - 1)
    if outlook.forced_cell:
        safety = 1 - player.workspace.risk[outlook.forced_cell]
        return expect(player, outlook.forced_cell, safety, log_layouts, depth + 1, budget - 1)
    return _best_reply(player, depth, budget, log_layouts)


@inline
def _judge(player: Player, leaf: Leaf) -> None:
    leaf.value = rate(player)
    is_solved = not player.workspace.board.unknown
    leaf.has_safe_cell = is_solved or player.outlook.safe_cell > 0
    if not is_solved:
        is_one_move = player.outlook.safe_cell or player.outlook.forced_cell
        leaf.least_budget = _BUDGET_FOR_ONE_MOVE if is_one_move else _BUDGET_FOR_A_GUESS


@kernel
def start_looking(player: Player) -> None:
    """Makes the position just counted the root."""
    player.root, player.root_log_layouts = player.workspace.board.trail_size, player.workspace.log_layouts
    player.leaf_salt, player.line, player.work_done = mix(player.leaf_salt + 1), 0, 0


@inline
def _weigh_outcome(
    player: Player, cell: int, number: int, log_scale: float, depth: int, budget: float
) -> Leaf:
    """What follows if `cell` shows `number`. The same numbers are often reached in another order."""
    workspace, board = player.workspace, player.workspace.board
    line = player.line ^ mix(cell << 4 | number)
    leaf = player.leaves[line & (LEAF_MEMO - 1)]
    if (
        leaf.line == line ^ player.leaf_salt
        and budget * math.exp(leaf.log_layouts - log_scale) < leaf.least_budget
    ):
        return leaf
    trail_size, outcome = board.trail_size, player.outcomes[depth]
    show(board, cell, number)
    fits = count(workspace) == COUNTED and not workspace.hard_parts
    player.work_done += workspace.effort
    leaf.line, leaf.log_layouts, leaf.value, leaf.least_budget = (
        line ^ player.leaf_salt,
        -math.inf,
        0.0,
        math.inf,
    )
    if fits:
        leaf.log_layouts = workspace.log_layouts
        _judge(player, leaf)
    budget *= math.exp(leaf.log_layouts - log_scale)
    if budget >= leaf.least_budget and depth < MAX_DEPTH and player.work_done <= player.work:
        outcome.log_layouts, outcome.value, outcome.has_safe_cell = (
            leaf.log_layouts,
            leaf.value,
            leaf.has_safe_cell,
        )
        player.line, line = line, player.line
        searched = _search(player, depth, budget, outcome.log_layouts)
        player.line, leaf = line, outcome
        outcome.value = searched if searched >= 0 else outcome.value
    undo(board, trail_size)
    return leaf


@kernel
def expect(player: Player, cell: int, safety: float, log_layouts: float, depth: int, budget: float) -> float:
    """The win chance of opening `cell` in a position with so many layouts. Sets `progress` and `is_dead`."""
    board, log_scale = player.workspace.board, log_layouts + math.log(safety)
    fewest = mines_around(board, cell)
    seen, won, progress, chance = 0.0, 0.0, 0.0, 0.0
    for number in range(fewest, fewest + count_bits(unknown_around(board, cell)) + 1):
        leaf = _weigh_outcome(player, cell, number, log_scale, depth, budget)
        chance = math.exp(leaf.log_layouts - log_scale)
        seen, won, progress = seen + chance, won + chance * leaf.value, progress + chance * leaf.has_safe_cell
        if seen > 1 - _NEGLIGIBLE:
            break
    player.progress, player.is_dead = progress / max(seen, 1e-9), chance > 1 - 1e-9
    return safety * won / max(seen, 1e-9)
