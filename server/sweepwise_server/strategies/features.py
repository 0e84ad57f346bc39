"""Describes a counted position to the networks. Changing a feature means training them again."""

import math

from sweepwise_server.engine.board import (
    BLANK,
    SAFE,
    UNKNOWN,
    WINDOW_MIDDLE,
    assume,
    linked_numbers,
    mines_around,
    need,
    neighbour,
    numbers_around,
    undo,
    unknown_around,
    window,
)
from sweepwise_server.engine.deduce import apply_single_rules
from sweepwise_server.engine.workspace import Component, part, risk_of
from sweepwise_server.jit.bits import count_bits, lowest_bit
from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.strategies.gambles import is_forced_chain, touches_a_one, twin_chance
from sweepwise_server.strategies.network import BOARD_INPUTS, CELL_INPUTS, KEY_CELLS, MAX_ROWS
from sweepwise_server.strategies.player import Player

_WORTH_A_GUESS = 0.3

# A cell's inputs.
(
    RISK,
    DOUBT,
    NEIGHBOURS,
    INTERIOR_NEIGHBOURS,
    ALL_CLEAR,
    ALL_MINED,
    MINES_EXPECTED,
    VARIANCE,
    WORST_NEIGHBOUR,
    BEST_NEIGHBOUR,
    MINES_KNOWN,
    NUMBERS,
    SAFE_NEIGHBOURS,
    WALLS,
    IS_DEAD,
    PROGRESS,
    NUMBERS_COVERED,
    NUMBERS_NEARLY_COVERED,
    CELLS_UNEXPLAINED,
    NUMBERS_FILLED,
    PAIRS,
    TWIN_LOSS,
    COUNT_IS_FIXED,
    IS_ENCLOSED,
    SAFE_IMPLIED,
    MINES_IMPLIED,
) = range(CELL_INPUTS)


@inline
def _describe_neighbours(player: Player, cell: int, at: int) -> None:
    workspace, board, row = player.workspace, player.workspace.board, player.network.cells
    cells = unknown_around(board, cell)
    interior, clear, mined, mean, variance, worst, best = 0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0
    while cells:
        near = neighbour(board, cell, cells)
        cells &= cells - 1
        risk = risk_of(workspace, near)
        interior += numbers_around(board, near) == 0
        clear, mined, mean = clear * (1 - risk), mined * risk, mean + risk
        variance, worst, best = variance + risk * (1 - risk), max(worst, risk), min(best, risk)
    safe, walls = 0, 0
    for direction in range(8):
        state = board.state[cell + board.step[direction]]
        safe, walls = safe + (state == SAFE), walls + (state == BLANK)
    row[at + NEIGHBOURS] = count_bits(unknown_around(board, cell)) * 0.25
    row[at + INTERIOR_NEIGHBOURS] = interior * 0.25
    row[at + ALL_CLEAR], row[at + ALL_MINED] = 2 * clear, 2 * mined
    row[at + MINES_EXPECTED], row[at + VARIANCE] = 0.5 * mean, variance
    row[at + WORST_NEIGHBOUR], row[at + BEST_NEIGHBOUR] = worst, 2 * best
    row[at + MINES_KNOWN] = mines_around(board, cell) * 0.4
    row[at + NUMBERS] = count_bits(numbers_around(board, cell)) * 0.4
    row[at + SAFE_NEIGHBOURS], row[at + WALLS] = safe * 0.5, walls * 0.25


@inline
def _describe_overlap(player: Player, cell: int, at: int) -> None:
    """How the cell's number would combine with the numbers nearby."""
    workspace, board, row = player.workspace, player.workspace.board, player.network.cells
    unexplained = own = window(unknown_around(board, cell), WINDOW_MIDDLE)
    covered, nearly_covered, filled, pairs, progress = 0, 0, 0, 0, 0.0
    numbers = linked_numbers(board, cell) | window(numbers_around(board, cell), WINDOW_MIDDLE)
    while numbers:
        bit = lowest_bit(numbers)
        numbers &= numbers - 1
        number = cell + board.window_step[bit]
        theirs = window(unknown_around(board, number), bit)
        if theirs >> WINDOW_MIDDLE & 1:
            theirs ^= 1 << WINDOW_MIDDLE
            filled += count_bits(theirs) == need(board, number)
            pairs += count_bits(theirs) == 1
            if count_bits(theirs) == need(board, number):
                unexplained &= ~theirs
                continue
        if theirs and theirs & ~unexplained == 0:
            unexplained ^= theirs
            covered += 1
        elif theirs & own:
            nearly_covered += count_bits(theirs & ~own) == 1
            progress += 0.1 * (own & ~theirs == 0)
    row[at + IS_DEAD], row[at + CELLS_UNEXPLAINED] = unexplained == 0, count_bits(unexplained) * 0.25
    clear = mined = 1.0 if unexplained else 0.0
    while unexplained:
        risk = risk_of(workspace, cell + board.window_step[lowest_bit(unexplained)])
        unexplained &= unexplained - 1
        clear, mined = clear * (1 - risk), mined * risk
    row[at + PROGRESS] = 2 * (clear + 0.5 * mined + progress)
    row[at + NUMBERS_COVERED], row[at + NUMBERS_NEARLY_COVERED] = covered, nearly_covered * 0.5
    row[at + NUMBERS_FILLED], row[at + PAIRS] = filled * 0.5, pairs * 0.5


@inline
def _twin_loss(player: Player, cell: int, risk: float) -> float:
    """The chance of ending in a 50/50 with a neighbour. Notes a gamble that is owed already."""
    workspace, board, outlook = player.workspace, player.workspace.board, player.outlook
    loss, sides = 0.0, unknown_around(board, cell) & 0b01011010
    # A number that touches only one of the two tells them apart.
    numbers = numbers_around(board, cell)
    sides &= ~(
        (64 if numbers & 0b00000111 else 0)
        | (2 if numbers & 0b11100000 else 0)
        | (16 if numbers & 0b00101001 else 0)
        | (8 if numbers & 0b10010100 else 0)
    )
    while sides:
        along = board.step[lowest_bit(sides)]
        chance = twin_chance(workspace, cell, along, board.stride + 1 - abs(along))
        sides &= sides - 1
        exclusive = chance > 0 and touches_a_one(board, cell)
        if chance == 1 and exclusive and player.forced and outlook.seen[cell] != outlook.stamp:
            outlook.seen[cell] = outlook.seen[cell + along] = outlook.stamp
            outlook.forced_cell, outlook.ceiling = outlook.forced_cell or cell, outlook.ceiling * (1 - risk)
        loss += chance * risk * (1 if exclusive else 1 - risk)
    return loss


@inline
def _describe_survival(player: Player, cell: int, at: int) -> None:
    """What the single-cell rules would prove from the cell being safe, whatever its number."""
    board, row = player.workspace.board, player.network.cells
    trail_size, telling, mines = board.trail_size, 0, 0
    assume(board, cell, 0)
    apply_single_rules(board)
    for entry in range(trail_size + 1, board.trail_size):
        implied = board.trail[entry]
        mines += board.state[implied] != SAFE
        telling += board.state[implied] == SAFE and unknown_around(board, implied) != 0
    undo(board, trail_size)
    row[at + SAFE_IMPLIED], row[at + MINES_IMPLIED] = 2 * telling / (telling + 1), min(mines, 6) * 0.3


@kernel
def describe_cell(player: Player, cell: int, row_index: int) -> None:
    board, row, at = player.workspace.board, player.network.cells, row_index * CELL_INPUTS
    risk = risk_of(player.workspace, cell) if board.state[cell] == UNKNOWN else 0.0
    row[at + RISK], row[at + DOUBT] = 3 * risk, 4 * risk * (1 - risk)
    _describe_neighbours(player, cell, at)
    _describe_overlap(player, cell, at)
    row[at + TWIN_LOSS] = 10 * _twin_loss(player, cell, risk) if risk else 0.0
    row[at + COUNT_IS_FIXED] = row[at + IS_ENCLOSED] = row[at + SAFE_IMPLIED] = row[at + MINES_IMPLIED] = 0
    if 0 < risk < _WORTH_A_GUESS and row[at + NUMBERS_FILLED]:
        _describe_survival(player, cell, at)


@inline
def _describe_safe_cells(player: Player) -> None:
    """Those that can show only one number are left out, like open cells."""
    board, network = player.workspace.board, player.network
    rows, most_progress = 0, -1.0
    for entry in range(player.root, board.trail_size):
        cell = board.trail[entry]
        if cell > 0 and board.state[cell] == SAFE and unknown_around(board, cell) and rows < MAX_ROWS // 2:
            describe_cell(player, cell, rows)
            if not network.cells[rows * CELL_INPUTS + IS_DEAD]:
                if network.cells[rows * CELL_INPUTS + PROGRESS] > most_progress:
                    player.outlook.safe_cell, most_progress = (
                        cell,
                        network.cells[rows * CELL_INPUTS + PROGRESS],
                    )
                rows += 1
    network.safe_rows = network.rows = rows


@inline
def _describe_component(player: Player, component: Component) -> None:
    board, network, outlook = player.workspace.board, player.network, player.outlook
    first_row, exits = network.rows, 0.0
    for index in range(component.first_box, component.end_box):
        box = player.workspace.tables.boxes[index]
        cells = box.cells if 0 < box.risk < 1 else 0
        while cells and network.rows < MAX_ROWS:
            cell, at = neighbour(board, box.anchor, cells), network.rows * CELL_INPUTS
            cells &= cells - 1
            describe_cell(player, cell, network.rows)
            network.rows += 1
            exits += network.cells[at + INTERIOR_NEIGHBOURS] + network.cells[at + SAFE_NEIGHBOURS]
            may_be_forced = (
                player.forced and abs(box.risk - 0.5) < 1e-9 and outlook.seen[cell] != outlook.stamp
            )
            if may_be_forced and is_forced_chain(board, outlook, cell):
                outlook.forced_cell, outlook.ceiling = outlook.forced_cell or cell, outlook.ceiling / 2
    for row in range(first_row, network.rows):
        network.cells[row * CELL_INPUTS + COUNT_IS_FIXED] = component.span == 1
        network.cells[row * CELL_INPUTS + IS_ENCLOSED] = 1 / (1 + exits)


@inline
def _copy_key_cells(player: Player) -> float:
    """The two safest cells that can tell something, and the most promising. Returns the lowest risk."""
    network = player.network
    first, second, promising = -1, -1, -1
    lowest, next_lowest, most_promise, risk = 9.0, 9.0, -9.0, 1.0
    for at in range(network.safe_rows * CELL_INPUTS, network.rows * CELL_INPUTS, CELL_INPUTS):
        if not network.cells[at + IS_DEAD]:
            risk = min(risk, network.cells[at + RISK] / 3)
            rank = network.cells[at + RISK] - 0.002 * network.cells[at + PROGRESS]
            if rank < lowest:
                first, second, lowest, next_lowest = at, first, rank, lowest
            elif rank < next_lowest:
                second, next_lowest = at, rank
            progress = max(network.cells[at + PROGRESS], 1.5 * network.cells[at + SAFE_IMPLIED])
            promise = 0.2 * (progress + network.cells[at + TWIN_LOSS]) - rank
            if promise > most_promise:
                promising, most_promise = at, promise
    for key in range(KEY_CELLS):
        at = (first, second, promising)[key]
        for index in range(CELL_INPUTS):
            missing = 3.0 * (index == RISK)
            network.inputs[BOARD_INPUTS + key * CELL_INPUTS + index] = (
                network.cells[at + index] if at >= 0 else missing
            )
    return risk


@inline
def _describe_interior(player: Player) -> None:
    board, inputs = player.workspace.board, player.network.inputs
    edges, nooks, cramped, alone = 0, 0, 0, 0
    for cell in range(board.size):
        is_interior = (board.state[cell] == UNKNOWN) & (numbers_around(board, cell) == 0)
        neighbours = count_bits(unknown_around(board, cell))
        edges += is_interior & (neighbours <= 5)
        nooks += is_interior & (neighbours <= 3)
        cramped += is_interior & (neighbours <= 2)
        alone += is_interior & (neighbours == 0)
    inputs[20], inputs[21] = min(edges, 200) / 50, min(nooks, 12) / 3
    inputs[22], inputs[23] = min(cramped, 8) / 2, min(alone, 4) / 2


@inline
def _describe_board(player: Player) -> None:
    workspace, board, network = player.workspace, player.workspace.board, player.network
    inputs, outlook = network.inputs, player.outlook
    entropy = max(workspace.log_layouts, 0.0)
    inputs[0], inputs[1] = math.log1p(min(board.unknown, 1500)) / 3, min(board.unknown, 1500) / 300
    inputs[2], inputs[3] = 5 * workspace.interior_risk, 3 * outlook.best_risk
    inputs[4], inputs[5] = min(board.mines_left, 300) / 60, 3 * board.mines_left / board.unknown
    inputs[6], inputs[7] = math.log1p(min(workspace.interior, 1500)) / 3, workspace.interior == 0
    inputs[8], inputs[9] = math.log1p(min(entropy, 700)) / 3, 3 / (1 + entropy)
    inputs[10], inputs[11] = network.safe_rows > 0, 2 / (1 + network.safe_rows)
    inputs[12], inputs[13] = outlook.forced_cell > 0, 2 * (1 - outlook.ceiling)
    inputs[14], inputs[15] = min(workspace.part_count, 12) / 4, math.log1p(min(network.rows, 200)) / 2
    inputs[16] = 2 / (1 + workspace.interior_risk * workspace.interior)
    inputs[17] = min(workspace.most - workspace.fewest, 20) / 5
    inputs[18] = 5 * outlook.best_risk * (network.safe_rows == 0)
    inputs[19] = 5 * (workspace.interior_risk - outlook.best_risk) * (workspace.interior > 0)


@kernel
def describe(player: Player) -> None:
    """Fills the network's inputs and the outlook. What the count proved must be settled."""
    workspace, outlook = player.workspace, player.outlook
    outlook.safe_cell, outlook.forced_cell, outlook.ceiling = 0, 0, 1.0
    outlook.stamp += 1
    _describe_safe_cells(player)
    for index in range(workspace.part_count):
        _describe_component(player, part(workspace, index))
    outlook.best_risk = _copy_key_cells(player)
    if workspace.interior and 0 < workspace.interior_risk < 1:
        outlook.best_risk = min(outlook.best_risk, workspace.interior_risk)
    _describe_board(player)
    _describe_interior(player)
    if not outlook.safe_cell and not outlook.forced_cell and outlook.best_risk < 1:
        outlook.ceiling = 1 - outlook.best_risk
    player.work_done += 3 * player.network.rows + (workspace.board.size >> 6)
