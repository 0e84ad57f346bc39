"""Describes one cell to the networks, as a row of inputs. Changing one means training them again."""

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
from sweepwise_server.engine.workspace import risk_of
from sweepwise_server.jit.bits import count_bits, lowest_bit
from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.strategies.gambles import prospects_of, touches_a_one, twin_chance
from sweepwise_server.strategies.network import CELL_INPUTS
from sweepwise_server.strategies.player import Player
from sweepwise_server.strategies.rooms import LARGE_ROOM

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
    TIGHTEST_NEIGHBOUR,
    ELBOW_ROOM,
    NUMBERS_LINKED,
    ROOM_SIZE,
    ROOM_IS_LIVE,
    ROOM_RISK,
    EXCESS_RISK,
    CHAIN_SHARE,
    CHAIN_TELLERS,
    CHAIN_TIES,
    CHAIN_LOSS,
    CHAINS_TOLD,
    INTERIOR_RISK,
    CELLS_LEFT,
) = range(CELL_INPUTS)


@inline
def _describe_neighbours(player: Player, cell: int, at: int) -> None:
    workspace, board, row = player.workspace, player.workspace.board, player.network.cells
    cells = unknown_around(board, cell)
    interior, clear, mined, mean, variance, worst, best = 0, 1.0, 1.0, 0.0, 0.0, 0.0, 1.0
    tightest, shortage = 8, 0
    while cells:
        near = neighbour(board, cell, cells)
        cells &= cells - 1
        risk = risk_of(workspace, near)
        interior += numbers_around(board, near) == 0
        clear, mined, mean = clear * (1 - risk), mined * risk, mean + risk
        variance, worst, best = variance + risk * (1 - risk), max(worst, risk), min(best, risk)
        ways_out = count_bits(unknown_around(board, near))
        tightest, shortage = min(tightest, ways_out), shortage + 8 - ways_out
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
    row[at + TIGHTEST_NEIGHBOUR], row[at + ELBOW_ROOM] = tightest * 0.25, shortage * 0.08


@inline
def _describe_overlap(player: Player, cell: int, at: int) -> None:
    """How the cell's number would combine with the numbers nearby."""
    workspace, board, row = player.workspace, player.workspace.board, player.network.cells
    unexplained = own = window(unknown_around(board, cell), WINDOW_MIDDLE)
    covered, nearly_covered, filled, pairs, progress = 0, 0, 0, 0, 0.0
    numbers = linked_numbers(board, cell) | window(numbers_around(board, cell), WINDOW_MIDDLE)
    row[at + NUMBERS_LINKED] = count_bits(numbers) * 0.2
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
def describe_setting(player: Player, cell: int, room_index: int, at: int) -> None:
    """What a cell's row can tell only once all the others are known."""
    row, room = player.network.cells, player.rooms.rooms[room_index]
    row[at + ROOM_SIZE] = 2 * (1 - min(room.size, LARGE_ROOM) / LARGE_ROOM)
    row[at + ROOM_IS_LIVE], row[at + ROOM_RISK] = room.is_live, 3 * min(room.lowest_risk, 0.6)
    row[at + EXCESS_RISK] = min(max(4 * row[at + RISK] - 12 * room.lowest_risk, -1.0), 2.0)
    prospects = prospects_of(player.outlook, cell)
    is_chained = prospects.length > 0
    row[at + CHAIN_SHARE], row[at + CHAIN_LOSS] = (
        2 * is_chained / max(prospects.length, 1),
        10 * prospects.loss,
    )
    row[at + CHAIN_TELLERS] = 3 * is_chained / (1 + prospects.tellers)
    row[at + CHAIN_TIES], row[at + CHAINS_TOLD] = (
        is_chained / (1 + prospects.ties),
        prospects.chains_told * 0.7,
    )
    row[at + INTERIOR_RISK], row[at + CELLS_LEFT] = player.network.inputs[2], player.network.inputs[0]
