"""The exact count: splits the frontier into components, counts the new ones, and sets every risk."""

import math

from sweepwise_server.engine.board import (
    MINED,
    SAFE,
    UNKNOWN,
    linked_numbers,
    load,
    need,
    neighbour,
    numbers_around,
    settle,
    unknown_around,
)
from sweepwise_server.engine.combine import combine
from sweepwise_server.engine.deduce import apply_set_difference, apply_single_rules
from sweepwise_server.engine.order import order_carefully, order_quickly
from sweepwise_server.engine.passes import count_ways, find_risks
from sweepwise_server.engine.states import build_states
from sweepwise_server.engine.workspace import (
    CACHE_SLOTS,
    COUNTED,
    IMPOSSIBLE,
    MAX_COMPONENTS,
    STOPPED,
    TOO_HARD,
    Component,
    Tables,
    Workspace,
    part,
    risk_of,
    table_bytes,
)
from sweepwise_server.jit.bits import count_bits, lowest_bit, mix
from sweepwise_server.jit.kernel import inline, kernel

_KEPT_STATES = 8000
"""Old components are forgotten past this, so that the tables stay in the processor's cache."""
_QUICK_STATES_PER_NUMBER = 60
_BLOATED_BYTES = 8 << 20
_BLOATED_CELLS = 50_000


@inline
def forget_components(tables: Tables) -> None:
    tables.component_count = tables.box_count = tables.state_count = tables.edge_count = tables.ways_count = 0


@inline
def _gather_numbers(workspace: Workspace, start: int, stamp: int) -> int:
    """Lists the numbers of the component of `start`, nearest first. Returns a key of their constraints."""
    board, sweep = workspace.board, workspace.sweep
    sweep.numbers[0], sweep.found[start] = start, stamp
    done, count, key = 0, 1, 0
    while done < count:
        number = sweep.numbers[done]
        done += 1
        key ^= mix(number << 12 | need(board, number) << 8 | unknown_around(board, number))
        others = linked_numbers(board, number)
        while others:
            other = number + board.window_step[lowest_bit(others)]
            others &= others - 1
            sweep.numbers[count] = other
            count += sweep.found[other] != stamp
            sweep.found[other] = stamp
    sweep.number_count = count
    return key


@kernel
def _count_component(workspace: Workspace, component: Component) -> None:
    tables = workspace.tables
    states, edges, ways = tables.state_count, tables.edge_count, tables.ways_count
    component.first_box = tables.box_count
    component.has_risks = component.too_hard_for = component.cells = 0
    quick_limit = min(_QUICK_STATES_PER_NUMBER * (workspace.sweep.number_count + 8), workspace.state_limit)
    built = order_quickly(workspace, component) and build_states(workspace, component, quick_limit)
    if not built:
        tables.state_count, tables.edge_count = states, edges
        built = order_carefully(workspace, component) and build_states(
            workspace, component, workspace.state_limit
        )
    built = built and count_ways(workspace, component)
    workspace.is_bloated |= table_bytes(tables) > _BLOATED_BYTES
    if not built:
        tables.state_count, tables.edge_count, tables.ways_count = states, edges, ways
        component.too_hard_for = component.states = workspace.state_limit
        component.end_box, component.fewest, component.span = component.first_box, 0, 0
        return
    tables.box_count = component.end_box + 1
    for index in range(component.first_box, component.end_box):
        component.cells += tables.boxes[index].size


@inline
def _guess_risks(workspace: Workspace) -> None:
    """For a component that is too hard: each cell takes the local density of its densest number."""
    board, sweep = workspace.board, workspace.sweep
    for index in range(2 * sweep.number_count):
        number = sweep.numbers[index % sweep.number_count]
        cells = unknown_around(board, number)
        density = need(board, number) / count_bits(cells)
        while cells:
            cell = neighbour(board, number, cells)
            workspace.risk[cell] = max(workspace.risk[cell], density) if index >= sweep.number_count else 0.0
            cells &= cells - 1


@inline
def _add_part(workspace: Workspace, key: int) -> int:
    """Adds the gathered component to the position, counting it only if it is new."""
    tables = workspace.tables
    index = tables.slots[key & (CACHE_SLOTS - 1)]
    component = tables.components[index]
    is_known = index < tables.component_count and component.key == key
    if not is_known or 0 < component.too_hard_for < workspace.state_limit:
        index = tables.component_count
        if index == MAX_COMPONENTS:
            return TOO_HARD
        component = tables.components[index]
        _count_component(workspace, component)
        if workspace.stop[0]:
            return STOPPED
        component.key, tables.slots[key & (CACHE_SLOTS - 1)] = key, index
        tables.component_count += 1
    workspace.effort += component.states + 2 * workspace.sweep.number_count
    if component.too_hard_for:
        workspace.hard_parts += 1
        _guess_risks(workspace)
        return COUNTED
    if not component.span:
        workspace.board.conflict = workspace.sweep.numbers[0]
        return IMPOSSIBLE
    workspace.parts[workspace.part_count] = index
    workspace.part_count += 1
    workspace.interior -= component.cells
    workspace.fewest += component.fewest
    workspace.most += component.fewest + component.span - 1
    return COUNTED


@kernel
def count(workspace: Workspace) -> int:
    """Sets the risk of every unknown cell, and returns a status."""
    board, tables, sweep = workspace.board, workspace.tables, workspace.sweep
    workspace.is_bloated |= board.size > _BLOATED_CELLS
    if not apply_single_rules(board):
        return IMPOSSIBLE
    if tables.state_count + tables.component_count > max(
        _KEPT_STATES, min(3 * workspace.effort, 20 * _KEPT_STATES)
    ):
        forget_components(tables)
    workspace.part_count = workspace.hard_parts = workspace.fewest = workspace.most = 0
    workspace.interior, workspace.effort = board.unknown, 30 + (board.size >> 8)
    sweep.stamp += 1
    stamp = sweep.stamp
    for word in range((board.size >> 6) + 1):
        numbers = board.live[word]
        while numbers:
            number = word * 64 + lowest_bit(numbers)
            numbers &= numbers - 1
            if sweep.found[number] != stamp:
                status = _add_part(workspace, _gather_numbers(workspace, number, stamp))
                if status != COUNTED:
                    return status
    status = combine(workspace)
    if status != COUNTED:
        return status
    for index in range(workspace.part_count):
        component = part(workspace, index)
        if component.span > 1 or not component.has_risks:
            find_risks(workspace, component)
        for at in range(component.first_box, component.end_box):
            box = tables.boxes[at]
            cells = box.cells
            while cells:
                workspace.risk[neighbour(board, box.anchor, cells)] = box.risk
                cells &= cells - 1
    return STOPPED if workspace.stop[0] else COUNTED


@kernel
def settle_certain(workspace: Workspace) -> int:
    """Settles every cell that the last count proved. Returns how many."""
    board, before = workspace.board, workspace.board.trail_size
    for index in range(workspace.part_count):
        component = part(workspace, index)
        for at in range(component.first_box, component.end_box):
            box = workspace.tables.boxes[at]
            cells = box.cells if box.risk == 0 or box.risk == 1 else 0
            while cells:
                settle(board, neighbour(board, box.anchor, cells), int(box.risk))
                cells &= cells - 1
    if workspace.interior and (workspace.interior_risk == 0 or workspace.interior_risk == 1):
        for cell in range(board.size):
            if board.state[cell] == UNKNOWN and not numbers_around(board, cell):
                settle(board, cell, int(workspace.interior_risk))
    return board.trail_size - before


@kernel
def write_map(workspace: Workspace) -> None:
    board = workspace.board
    width, stride = board.width, board.stride
    for y in range(board.height):
        for x in range(width):
            cell = (y + 1) * stride + x + 1
            state, risk = board.state[cell], risk_of(workspace, cell)
            settled = 1.0 if state == MINED else (0.0 if state == SAFE else math.nan)
            workspace.probabilities[y * width + x] = risk if state == UNKNOWN else settled


@kernel
def map_view(
    workspace: Workspace, width: int, height: int, mines: int, density: float, trust_flags: bool
) -> int:
    """All the way from `board.shown` to `probabilities`, reusing nothing."""
    load(workspace.board, width, height, mines, density, trust_flags)
    forget_components(workspace.tables)
    if not apply_set_difference(workspace.board):
        return IMPOSSIBLE
    status = count(workspace)
    if status == COUNTED:
        write_map(workspace)
    return status
