"""Picks the few guesses that are worth a search."""

import math

from sweepwise_server.engine.board import UNKNOWN, linked_numbers, numbers_around, unknown_around
from sweepwise_server.engine.workspace import risk_of
from sweepwise_server.jit.bits import count_bits
from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.strategies.cell_features import IS_DEAD, TWIN_LOSS, describe_cell, describe_setting
from sweepwise_server.strategies.features import room_at
from sweepwise_server.strategies.network import rate_guess
from sweepwise_server.strategies.player import Choices, Player

TIE = 1e-6
"""Ratings that differ by less than this share differ only by the rounding of the networks' floats."""
_RISK_MARGIN = 0.16
"""A cell that is riskier than the safest by more is passed over, unless it may end in a 50/50 anyway."""


@kernel
def insert_choice(choices: Choices, limit: int, cell: int, safety: float, value: float) -> None:
    """Keeps the best `limit` in order. Of two that tie within rounding, the earlier stays ahead."""
    at = choices.size
    choices.size = min(at + 1, limit)
    while at > 0 and value > choices.value[at - 1] + TIE * abs(value):
        if at < limit:
            choices.cell[at], choices.safety[at] = choices.cell[at - 1], choices.safety[at - 1]
            choices.value[at] = choices.value[at - 1]
        at -= 1
    if at < limit:
        choices.cell[at], choices.safety[at], choices.value[at] = cell, safety, value


@kernel
def describe_guess(player: Player, cell: int) -> None:
    describe_cell(player, cell, 0)
    describe_setting(player, cell, room_at(player, cell), 0)


@inline
def _consider(player: Player, choices: Choices, limit: int, cell: int) -> None:
    risk = risk_of(player.workspace, cell)
    describe_guess(player, cell)
    player.work_done += 3
    row = player.network.cells
    if not row[IS_DEAD] and risk - row[TWIN_LOSS] / 10 <= player.outlook.best_risk + _RISK_MARGIN:
        insert_choice(choices, limit, cell, 1 - risk, math.log(1 - risk) + rate_guess(player.network))


@kernel
def list_choices(player: Player, choices: Choices, limit: int) -> None:
    """The most promising guesses in the position just described, on and off the frontier."""
    workspace, board = player.workspace, player.workspace.board
    choices.size, plain_cells = 0, 0
    for cell in range(board.size):
        if (
            board.state[cell] != UNKNOWN
            or risk_of(workspace, cell) > max(0.5, player.outlook.best_risk) + 0.05
        ):
            continue
        if not numbers_around(board, cell):
            if workspace.interior_risk > player.outlook.best_risk + _RISK_MARGIN:
                continue
            neighbours = count_bits(unknown_around(board, cell))
            if neighbours > 3 and workspace.interior > 40 and not linked_numbers(board, cell):
                # Far from the numbers, one cell of an edge or of the open field is as good as another.
                if plain_cells >> neighbours & 1:
                    continue
                plain_cells |= 1 << neighbours
        _consider(player, choices, limit, cell)
    player.work_done += board.size >> 3
