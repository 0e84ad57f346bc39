"""Groups a component's cells into boxes, in an order that keeps few numbers half-filled at a time."""

import math

from sweepwise_server.engine.board import (
    Board,
    linked_numbers,
    need,
    neighbour,
    numbers_around,
    unknown_around,
    window,
    window_bit,
)
from sweepwise_server.engine.workspace import MAX_OPEN_NUMBERS, Component, Workspace
from sweepwise_server.jit.bits import count_bits, lowest_bit, mix
from sweepwise_server.jit.kernel import inline, kernel

_MOST_TRIALS = 400
_STATES_PER_TRIAL_BOX = 60
"""Another order is tried for every so many estimated states a box."""


@inline
def _equal_cells(board: Board, number: int, cells: int) -> int:
    """Those of a number's `cells` that touch the same numbers as the first."""
    wanted = window(numbers_around(board, neighbour(board, number, cells)), window_bit(cells))
    equal = cells & -cells
    cells ^= equal
    while cells:
        if window(numbers_around(board, neighbour(board, number, cells)), window_bit(cells)) == wanted:
            equal |= cells & -cells
        cells &= cells - 1
    return equal


@inline
def _place_boxes(workspace: Workspace, component: Component, number: int, open_count: int) -> int:
    """Appends the boxes that `number` still lacks. Returns the new length of `open_numbers`."""
    board, sweep = workspace.board, workspace.sweep
    while sweep.unplaced[number]:
        box = workspace.tables.boxes[component.end_box]
        component.end_box += 1
        cells = _equal_cells(board, number, sweep.unplaced[number])
        box.anchor, box.cells, box.size = number, cells, count_bits(cells)
        while cells:
            cell = neighbour(board, number, cells)
            cells &= cells - 1
            others = numbers_around(board, cell)
            while others:
                other = neighbour(board, cell, others)
                sweep.unplaced[other] &= ~(128 >> lowest_bit(others))
                others &= others - 1
                sweep.open_numbers[open_count] = other
                open_count += sweep.seen[other] != sweep.stamp
                sweep.seen[other] = sweep.stamp
    return open_count


@inline
def _noise(seed: int) -> float:
    return (mix(seed) & 0xFFFF) / 65536


@kernel
def _growth(workspace: Workspace, number: int) -> int:
    """About how many more numbers are half-filled after `number` is filled."""
    board, sweep = workspace.board, workspace.sweep
    own = window(sweep.unplaced[number], 27)
    growth = 0
    others = linked_numbers(board, number)
    while others:
        bit = lowest_bit(others)
        others &= others - 1
        other = number + board.window_step[bit]
        theirs = window(sweep.unplaced[other], bit)
        if theirs & own:
            growth += int(sweep.seen[other] != sweep.stamp) - int(theirs & ~own == 0)
    return growth


@inline
def _choices(board: Board, number: int, unplaced: int) -> int:
    """How many values a half-filled number's need can take."""
    room, mines = count_bits(unplaced), need(board, number)
    placed = count_bits(unknown_around(board, number)) - room
    return min(mines, room) - max(mines - placed, 0) + 1


@kernel
def _try_order(workspace: Workspace, component: Component, trial: int, ceiling: float) -> float:
    """Lays out the boxes greedily, leaning in a direction that the trial picks.

    Returns an estimate of the states, or gives up with `ceiling`.
    """
    board, sweep = workspace.board, workspace.sweep
    pull = (0.02, 0.15, 0.6, 3.0)[(trial >> 2) & 3]
    slant = (_noise(trial) - 0.5) * (0.1 if trial & 16 == 0 else 2.0)
    along, across = pull * (1 - (trial & 2)), pull * slant
    pull_x, pull_y = (along, across) if trial & 1 else (across, along)
    sweep.stamp += 1
    number, lowest = 0, math.inf
    for index in range(sweep.number_count):
        other = sweep.numbers[index]
        sweep.unplaced[other] = unknown_around(board, other)
        height = (pull_x * (other % board.stride) + pull_y * (other // board.stride)) / pull
        height += _noise(trial << 24 | other) * (trial >> 4)
        if height < lowest:
            number, lowest = other, height
    component.end_box = component.first_box
    open_count, estimate = 0, 0.0
    while number:
        boxes_before = component.end_box
        listed = _place_boxes(workspace, component, number, open_count)
        number, open_count, lowest, states = 0, 0, math.inf, 1.0
        for index in range(listed):
            other = sweep.open_numbers[index]
            if sweep.unplaced[other]:
                sweep.open_numbers[open_count] = other
                open_count += 1
                states *= _choices(board, other, sweep.unplaced[other])
                cost = _growth(workspace, other) + 0.1 * count_bits(sweep.unplaced[other])
                cost += pull_x * (other % board.stride) + pull_y * (other // board.stride)
                cost += _noise(trial << 24 | other) * (0.0 if trial < 16 else 0.7)
                if cost < lowest:
                    number, lowest = other, cost
        estimate += states * (component.end_box - boxes_before)
        if estimate >= ceiling or open_count > MAX_OPEN_NUMBERS or workspace.stop[0]:
            return ceiling
    return estimate


@kernel
def order_quickly(workspace: Workspace, component: Component) -> bool:
    """From the far end, always fills the number that lacks the fewest cells. Enough for a thin frontier."""
    board, sweep = workspace.board, workspace.sweep
    sweep.stamp += 1
    for index in range(sweep.number_count):
        sweep.unplaced[sweep.numbers[index]] = unknown_around(board, sweep.numbers[index])
    component.end_box = component.first_box
    number, open_count = sweep.numbers[sweep.number_count - 1], 0
    while number:
        listed = _place_boxes(workspace, component, number, open_count)
        number, open_count, fewest = 0, 0, 9
        for index in range(listed):
            other = sweep.open_numbers[index]
            lacking = count_bits(sweep.unplaced[other])
            sweep.open_numbers[open_count] = other
            open_count += lacking > 0
            if 0 < lacking < fewest:
                number, fewest = other, lacking
        if open_count > MAX_OPEN_NUMBERS:
            return False
    return True


@kernel
def order_carefully(workspace: Workspace, component: Component) -> bool:
    """Keeps the best of many orders: the more the best so far would cost, the more it tries."""
    best, lowest, trial = -1, math.inf, 0
    trial_cost = 2 * workspace.sweep.number_count * _STATES_PER_TRIAL_BOX
    while trial < 2 or (trial < _MOST_TRIALS and trial * trial_cost < min(lowest, 8 * workspace.state_limit)):
        estimate = _try_order(workspace, component, trial, lowest)
        if estimate < lowest:
            best, lowest = trial, estimate
        trial += 1
    return best >= 0 and _try_order(workspace, component, best, math.inf) < math.inf
