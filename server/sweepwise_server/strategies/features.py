"""Describes a counted position to the networks. Changing a feature means training them again."""

import math

from sweepwise_server.engine.board import SAFE, UNKNOWN, neighbour, numbers_around, unknown_around
from sweepwise_server.engine.workspace import Component, part
from sweepwise_server.jit.bits import count_bits
from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.strategies.cell_features import (
    COUNT_IS_FIXED,
    INTERIOR_NEIGHBOURS,
    IS_DEAD,
    IS_ENCLOSED,
    PAIRS,
    PROGRESS,
    RISK,
    SAFE_IMPLIED,
    SAFE_NEIGHBOURS,
    TWIN_LOSS,
    describe_cell,
    describe_setting,
)
from sweepwise_server.strategies.gambles import prospects_of, weigh_chain
from sweepwise_server.strategies.network import BOARD_INPUTS, CELL_INPUTS, KEY_CELLS, KEY_INPUTS, MAX_ROWS
from sweepwise_server.strategies.player import Player
from sweepwise_server.strategies.rooms import (
    LARGE_ROOM,
    OPEN_FIELD,
    add_seed,
    explore,
    forget_rooms,
    is_explored,
    room_of,
)


@inline
def _describe_safe_cells(player: Player) -> int:
    """Those that can show only one number are left out, like open cells. Returns where the best row is."""
    board, network = player.workspace.board, player.network
    rows, most_progress, best = 0, -1.0, -1
    for entry in range(player.root, board.trail_size):
        cell = board.trail[entry]
        if cell > 0 and board.state[cell] == SAFE and unknown_around(board, cell) and rows < MAX_ROWS // 2:
            describe_cell(player, cell, rows)
            at = rows * CELL_INPUTS
            if not network.cells[at + IS_DEAD]:
                if network.cells[at + PROGRESS] > most_progress:
                    player.outlook.safe_cell, most_progress, best = cell, network.cells[at + PROGRESS], at
                network.row_cell[rows] = cell
                rows += 1
    network.safe_rows = network.rows = rows
    return best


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
            network.row_cell[network.rows] = cell
            network.rows += 1
            exits += network.cells[at + INTERIOR_NEIGHBOURS] + network.cells[at + SAFE_NEIGHBOURS]
            is_unweighed = network.cells[at + PAIRS] and not prospects_of(outlook, cell).length
            if is_unweighed and weigh_chain(player.workspace, outlook, cell) and player.forced:
                outlook.forced_cell, outlook.ceiling = outlook.forced_cell or cell, outlook.ceiling / 2
    for row in range(first_row, network.rows):
        network.cells[row * CELL_INPUTS + COUNT_IS_FIXED] = component.span == 1
        network.cells[row * CELL_INPUTS + IS_ENCLOSED] = 1 / (1 + exits)
        add_seed(player.rooms, network.row_cell[row])
    if network.rows > first_row:
        room = player.rooms.rooms[explore(player.rooms, board)]
        for at in range(first_row * CELL_INPUTS, network.rows * CELL_INPUTS, CELL_INPUTS):
            if not network.cells[at + IS_DEAD]:
                room.lowest_risk = min(room.lowest_risk, network.cells[at + RISK] / 3)


@kernel
def room_at(player: Player, cell: int) -> int:
    """The room of an unknown cell, or that which a safe one looks into."""
    board, rooms = player.workspace.board, player.rooms
    if board.state[cell] != UNKNOWN:
        cell = neighbour(board, cell, unknown_around(board, cell))
    if is_explored(rooms, cell):
        return room_of(rooms, cell)
    add_seed(rooms, cell)
    return explore(rooms, board)


@inline
def _describe_rooms(player: Player) -> None:
    """A small room with no safe cell beside it will most likely cost a guess of its own."""
    network, rooms = player.network, player.rooms
    for row in range(network.safe_rows):
        rooms.rooms[room_at(player, network.row_cell[row])].is_live = 1
    stuck, owed = 0, 1.0
    for index in range(rooms.count):
        room = rooms.rooms[index]
        if room.joined == index and room.size < LARGE_ROOM and not room.is_live and room.lowest_risk < 1:
            stuck, owed = stuck + 1, owed * (1 - room.lowest_risk)
    field = rooms.rooms[OPEN_FIELD]
    network.inputs[24], network.inputs[25] = min(stuck, 6) / 2, 3 * (1 - owed)
    network.inputs[26], network.inputs[27] = field.is_live, 3 * min(field.lowest_risk, 0.6)
    for row in range(network.rows):
        cell = network.row_cell[row]
        describe_setting(player, cell, room_at(player, cell), row * CELL_INPUTS)


@inline
def _copy_key_cells(player: Player, best_safe: int) -> None:
    """The two safest guesses that can tell something, the most promising one, and the best safe cell."""
    network = player.network
    first, second, promising = -1, -1, -1
    lowest, next_lowest, most_promise = 9.0, 9.0, -9.0
    for at in range(network.safe_rows * CELL_INPUTS, network.rows * CELL_INPUTS, CELL_INPUTS):
        if not network.cells[at + IS_DEAD]:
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
        at = (first, second, promising, best_safe)[key]
        to = BOARD_INPUTS + key * KEY_INPUTS
        for index in range(KEY_INPUTS):
            network.inputs[to + index] = network.cells[max(at, 0) + index] if at >= 0 else 0.0
        if at < 0:
            network.inputs[to + RISK] = 1.5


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
    outlook.position += 1
    forget_rooms(player.rooms)
    best_safe = _describe_safe_cells(player)
    for index in range(workspace.part_count):
        _describe_component(player, part(workspace, index))
    outlook.best_risk = 1.0
    for index in range(player.rooms.count):
        outlook.best_risk = min(outlook.best_risk, player.rooms.rooms[index].lowest_risk)
    if workspace.interior and 0 < workspace.interior_risk < 1:
        outlook.best_risk = min(outlook.best_risk, workspace.interior_risk)
    _describe_board(player)
    _describe_interior(player)
    _describe_rooms(player)
    _copy_key_cells(player, best_safe)
    if not outlook.safe_cell and not outlook.forced_cell and outlook.best_risk < 1:
        outlook.ceiling = 1 - outlook.best_risk
    player.work_done += 3 * player.network.rows + (workspace.board.size >> 6)
