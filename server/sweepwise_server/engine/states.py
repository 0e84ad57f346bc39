"""Builds a component's layers of states, and the edges between them.

A state is two words with four bits for each half-filled number: the mines that it still needs. Ways of
filling the earlier boxes that leave the same needs merge into one state, which is why nothing is enumerated.
"""

from sweepwise_server.engine.board import need, neighbour, numbers_around, unknown_around
from sweepwise_server.engine.workspace import (
    MAX_EDGES,
    MAX_LAYER,
    MAX_OPEN_NUMBERS,
    MAX_STATES,
    Box,
    Component,
    Sweep,
    Workspace,
    table_bytes,
)
from sweepwise_server.jit.bits import count_bits, lowest_bit
from sweepwise_server.jit.kernel import inline, kernel

_NO_SLOT = 255
_SLOTS_IN_A_WORD = (1 << MAX_OPEN_NUMBERS // 2) - 1
_ALL_SLOTS = _SLOTS_IN_A_WORD | _SLOTS_IN_A_WORD << 16


@inline
def _key_index(state: int) -> int:
    """Only two layers' keys are needed at a time, so they go round in a ring."""
    return (2 * state) & (4 * MAX_LAYER - 1)


@inline
def _find_state(sweep: Sweep, low: int, high: int, table_mask: int, unused: int) -> int:
    """The next layer's state with this key. If there is none yet, it becomes `unused`."""
    at = (((low ^ high * 0x2545F4914F6CDD1D) * 0x1E3779B97F4A7C15) >> 40) & table_mask
    while sweep.lookup[at] >= 0:
        state = sweep.lookup[at]
        if sweep.keys[_key_index(state)] == low and sweep.keys[_key_index(state) + 1] == high:
            return state
        at = (at + 1) & table_mask
    sweep.lookup[at] = unused
    sweep.keys[_key_index(unused)], sweep.keys[_key_index(unused) + 1] = low, high
    return unused


@inline
def _in_slot(slot: int, value: int) -> tuple[int, int]:
    shifted = value << 4 * (slot & 15)
    return (shifted, 0) if slot < 16 else (0, shifted)


@inline
def _expand_layer(
    workspace: Workspace, box: Box, touched: int, opened: tuple[int, int], one_mine: tuple[int, int]
) -> bool:
    """Gives each state an edge for every mine count in the box that its numbers allow."""
    tables, sweep = workspace.tables, workspace.sweep
    end = count = tables.state_count
    edge = tables.edge_count
    most_edges = (end - box.first_state) * (box.size + 1)
    if edge + most_edges > MAX_EDGES:
        return False
    table_mask = 15
    while table_mask < min(2 * most_edges, 4 * MAX_LAYER - 1):
        table_mask = 2 * table_mask + 1
    for at in range(table_mask + 1):
        sweep.lookup[at] = -1
    room = min(end + MAX_LAYER, MAX_STATES) - 10
    for state in range(box.first_state, end):
        low, high = sweep.keys[_key_index(state)] + opened[0], sweep.keys[_key_index(state) + 1] + opened[1]
        fewest, most = 0, box.size
        for index in range(touched):
            slot = sweep.touched_slot[index]
            needed = ((low if slot < 16 else high) >> 4 * (slot & 15)) & 15
            fewest, most = max(fewest, needed - sweep.touched_room[index]), min(most, needed)
        tables.first_edge[state], tables.first_choice[state] = edge, fewest
        while fewest <= most:
            target = _find_state(
                sweep, low - fewest * one_mine[0], high - fewest * one_mine[1], table_mask, count
            )
            count += target == count
            tables.target[edge] = target
            edge += 1
            fewest += 1
        if count > room or workspace.stop[0]:
            return False
    tables.state_count, tables.edge_count = count, edge
    return True


@kernel
def build_states(workspace: Workspace, component: Component, state_limit: int) -> bool:
    """False if that takes more than the limits allow."""
    board, tables, sweep = workspace.board, workspace.tables, workspace.sweep
    for index in range(sweep.number_count):
        number = sweep.numbers[index]
        sweep.slot[number], sweep.unplaced[number] = _NO_SLOT, count_bits(unknown_around(board, number))
    root = layer = tables.state_count
    sweep.keys[_key_index(root)] = sweep.keys[_key_index(root) + 1] = 0
    tables.state_count += 1
    free_slots = _ALL_SLOTS
    for index in range(component.first_box, component.end_box):
        box = tables.boxes[index]
        box.first_state, layer = layer, tables.state_count
        cell = neighbour(board, box.anchor, box.cells)
        numbers = numbers_around(board, cell)
        touched, freed, opened, one_mine = 0, 0, (0, 0), (0, 0)
        while numbers:
            number = neighbour(board, cell, numbers)
            numbers &= numbers - 1
            if sweep.slot[number] == _NO_SLOT:
                if not free_slots:
                    return False
                sweep.slot[number] = lowest_bit(free_slots)
                free_slots &= free_slots - 1
                low, high = _in_slot(sweep.slot[number], need(board, number))
                opened = (opened[0] | low, opened[1] | high)
            low, high = _in_slot(sweep.slot[number], 1)
            one_mine = (one_mine[0] | low, one_mine[1] | high)
            sweep.unplaced[number] -= box.size
            freed |= int(sweep.unplaced[number] == 0) << sweep.slot[number]
            sweep.touched_slot[touched], sweep.touched_room[touched] = (
                sweep.slot[number],
                sweep.unplaced[number],
            )
            touched += 1
        free_slots |= freed
        if not _expand_layer(workspace, box, touched, opened, one_mine):
            return False
        if tables.state_count - root > state_limit or table_bytes(tables) > workspace.memory_limit:
            return False
    last = tables.boxes[component.end_box]
    last.first_state, last.size, last.cells = layer, 0, 0
    tables.first_edge[layer] = tables.first_edge[layer + 1] = tables.edge_count
    component.states = tables.state_count - root
    return True
