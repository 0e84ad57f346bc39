"""Lists every layout of a region: a pocket that nothing outside can inform, or all the rest."""

import math

from sweepwise_server.engine.board import UNKNOWN, neighbour, numbers_around, unknown_around
from sweepwise_server.engine.workspace import Component, Workspace, part
from sweepwise_server.jit.bits import count_bits
from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.strategies.player import MAX_ENDGAME_CELLS, MAX_ENDGAME_LAYOUTS, Endgame, Player

REST = -1
"""The region of all that is in no pocket. Any other region is the index of a component."""


@kernel
def is_pocket(player: Player, which: int) -> bool:
    """Whether a component holds a fixed number of mines and touches no other unknown cell."""
    board, outlook, component = player.workspace.board, player.outlook, part(player.workspace, which)
    if component.span != 1:
        return False
    outlook.stamp += 1
    for checking in range(2):
        for index in range(component.first_box, component.end_box):
            box = player.workspace.tables.boxes[index]
            cells = box.cells
            while cells:
                cell = neighbour(board, box.anchor, cells)
                cells &= cells - 1
                outlook.seen[cell] = outlook.stamp
                others = unknown_around(board, cell) * checking
                while others:
                    if outlook.seen[neighbour(board, cell, others)] != outlook.stamp:
                        return False
                    others &= others - 1
    return True


@inline
def _next_subset(subset: int) -> int:
    """The next larger word with as many bits (Gosper's hack)."""
    carried = subset + (subset & -subset)
    return carried | ((subset ^ carried) >> 2) // (subset & -subset) if subset else 1 << 62


@kernel
def _list_from_part(
    workspace: Workspace, region: Endgame, index: int, mines: int, layout: int, bit: int
) -> None:
    """Completes `layout` with `mines` more in the parts from `index` on, and last in the interior."""
    if index == region.end_part:
        subset = (1 << mines) - 1
        while subset < 1 << (region.cell_count - bit) and region.layout_count < MAX_ENDGAME_LAYOUTS:
            region.layouts[region.layout_count] = layout | subset << bit
            region.layout_count += 1
            subset = _next_subset(subset)
        return
    component = part(workspace, region.parts[index])
    root = workspace.tables.boxes[component.first_box].first_state
    for own in range(component.fewest, component.fewest + component.span):
        if region.fewest_after[index + 1] <= mines - own <= region.most_after[index + 1]:
            _list_from_box(workspace, region, index, component.first_box, root, own, mines - own, layout, bit)


@kernel
def _list_from_box(
    workspace: Workspace,
    region: Endgame,
    index: int,
    box: int,
    state: int,
    own: int,
    later: int,
    layout: int,
    bit: int,
) -> None:
    tables = workspace.tables
    step, size = own - tables.fewest[state], tables.boxes[box].size
    if not (0 <= step < tables.span[state] and tables.ways[tables.first_way[state] + step] > 0):
        return
    if size == 0:
        _list_from_part(workspace, region, index + 1, later, layout, bit)
        return
    for edge in range(tables.first_edge[state], tables.first_edge[state + 1]):
        here = tables.first_choice[state] + edge - tables.first_edge[state]
        subset = (1 << here) - 1
        while subset < 1 << size and not workspace.stop[0]:
            placed = layout | subset << bit
            _list_from_box(
                workspace, region, index, box + 1, tables.target[edge], own - here, later, placed, bit + size
            )
            subset = _next_subset(subset)


@inline
def _add_cells(workspace: Workspace, region: Endgame, component: Component) -> None:
    for index in range(component.first_box, component.end_box):
        box = workspace.tables.boxes[index]
        cells = box.cells
        while cells:
            region.cells[region.cell_count] = neighbour(workspace.board, box.anchor, cells)
            region.cell_count += 1
            cells &= cells - 1


@inline
def _tabulate(workspace: Workspace, region: Endgame) -> None:
    for bit in range(64):
        region.neighbours[bit] = 0
    for bit in range(region.cell_count):
        for other in range(region.cell_count):
            apart = abs(region.cells[bit] - region.cells[other])
            region.neighbours[bit] |= int(apart == 1 or abs(apart - workspace.board.stride) <= 1) << other
    for index in range(region.layout_count):
        layout = region.layouts[index]
        region.sets[index] = index
        for bit in range(64):
            region.shows[64 * index + bit] = (~layout >> bit & 1) << count_bits(
                layout & region.neighbours[bit]
            )


@kernel
def list_layouts(player: Player, which: int, most_layouts: int) -> bool:
    """Fills `player.region` from the last count, which must have proved nothing. False if it is too large."""
    workspace, board, region = player.workspace, player.workspace.board, player.region
    mines, cells, log_layouts = board.mines_left, board.unknown, workspace.log_layouts
    if which != REST:
        pocket = part(workspace, which)
        mines, cells, log_layouts = pocket.fewest, pocket.cells, workspace.tables.ways[pocket.log_ways]
    elif workspace.interior > MAX_ENDGAME_CELLS:
        return False
    region.end_part = region.cell_count = region.layout_count = 0
    for index in range(workspace.part_count):
        component = part(workspace, index)
        if which == REST and is_pocket(player, index):
            mines, cells = mines - component.fewest, cells - component.cells
            log_layouts -= workspace.tables.ways[component.log_ways]
        elif which in (REST, index):
            if region.cell_count + component.cells > MAX_ENDGAME_CELLS:
                return False
            region.parts[region.end_part] = index
            region.end_part += 1
            _add_cells(workspace, region, component)
    if cells > MAX_ENDGAME_CELLS or log_layouts > math.log(most_layouts + 0.5):
        return False
    region.fewest_after[region.end_part], region.most_after[region.end_part] = 0, cells - region.cell_count
    for index in range(region.end_part - 1, -1, -1):
        component = part(workspace, region.parts[index])
        region.fewest_after[index] = region.fewest_after[index + 1] + component.fewest
        region.most_after[index] = region.most_after[index + 1] + component.fewest + component.span - 1
    for cell in range(board.size if which == REST else 0):
        if board.state[cell] == UNKNOWN and not numbers_around(board, cell):
            region.cells[region.cell_count] = cell
            region.cell_count += 1
    _list_from_part(workspace, region, 0, mines, 0, 0)
    _tabulate(workspace, region)
    return not workspace.stop[0]
