"""Examples from self-play.

A position that needs a guess is labelled with what the search finds for it, exactly where it can. A
position with safe cells is labelled by opening them in a sampled layout, and rating where that ends.
"""

import numpy as np

from sweepwise_server.engine.board import SAFE, mines_around, neighbour, show, undo, unknown_around
from sweepwise_server.engine.count import count
from sweepwise_server.engine.sample import sample, uniform
from sweepwise_server.engine.workspace import Workspace
from sweepwise_server.games.referee import MUST_GUESS, click, play_safe_moves
from sweepwise_server.games.simulate import begin
from sweepwise_server.jit.kernel import kernel
from sweepwise_server.jit.memory import Struct, array
from sweepwise_server.strategies.choices import describe_guess
from sweepwise_server.strategies.lookahead import expect, rate
from sweepwise_server.strategies.network import CELL_INPUTS, CONTEXT_INPUTS, PLAIN_INPUTS
from sweepwise_server.strategies.player import BY_ENDGAME, BY_LOOK_AHEAD, Player
from sweepwise_server.strategies.policy import deduce, guess
from sweepwise_server.strategies.search import start_search
from training.strength.immortal import Immortal, spare

BATCH = 1024
CHOICES = 12
GUESS_INPUTS = CELL_INPUTS + CONTEXT_INPUTS
_ROOM = BATCH + 500
_GUESS_WEIGHT = 2.0
"""Labels from a search have less noise than those from one layout."""
_EXPLORATION = 0.3
_FOLLOWED = 6
_LAYOUTS = 3
_FIRST_HOP = 8
_MOST_HOPS = 7


class Examples(Struct):
    next_game: int
    size: int
    safe_size: int
    uncertain_size: int
    guess_size: int
    plain = array(np.float32, _ROOM * PLAIN_INPUTS)
    safe_rows = array(np.int64, _ROOM)
    uncertain_rows = array(np.int64, _ROOM)
    safe_cells = array(np.float32, 2000 * _ROOM * CELL_INPUTS)
    uncertain_cells = array(np.float32, 2000 * _ROOM * CELL_INPUTS)
    ceiling = array(np.float32, _ROOM)
    value = array(np.float32, _ROOM)
    weight = array(np.float32, _ROOM)
    guesses = array(np.float32, _ROOM * CHOICES * GUESS_INPUTS)
    guess_safety = array(np.float32, _ROOM * CHOICES)
    guess_value = array(np.float32, _ROOM * CHOICES)
    immortal: Immortal

    def clear(self) -> None:
        self.size = self.safe_size = self.uncertain_size = self.guess_size = 0


@kernel
def _add_position(examples: Examples, weight: float) -> int:
    player, row = examples.immortal.table.player, examples.size
    network = player.network
    for index in range(PLAIN_INPUTS):
        examples.plain[row * PLAIN_INPUTS + index] = network.inputs[index]
    safe, uncertain = network.safe_rows * CELL_INPUTS, (network.rows - network.safe_rows) * CELL_INPUTS
    for index in range(safe):
        examples.safe_cells[examples.safe_size + index] = network.cells[index]
    for index in range(uncertain):
        examples.uncertain_cells[examples.uncertain_size + index] = network.cells[safe + index]
    examples.safe_size += safe
    examples.uncertain_size += uncertain
    examples.safe_rows[row], examples.uncertain_rows[row] = (
        network.safe_rows,
        network.rows - network.safe_rows,
    )
    examples.ceiling[row], examples.weight[row] = player.outlook.ceiling, weight
    examples.size += 1
    return row


@kernel
def _show_sampled(workspace: Workspace, cell: int) -> None:
    board = workspace.board
    number, cells = mines_around(board, cell), unknown_around(board, cell)
    while cells:
        number += workspace.layout[neighbour(board, cell, cells)]
        cells &= cells - 1
    show(board, cell, number)


@kernel
def _open_safe_cells(player: Player, entry: int, most: int) -> int:
    """Goes on from `entry` of the trail until a guess is needed or `most` are open. Returns how far."""
    board = player.workspace.board
    while entry < board.trail_size and most:
        while entry < board.trail_size and most:
            cell = board.trail[entry]
            entry += 1
            if cell > 0 and board.state[cell] == SAFE:
                most -= unknown_around(board, cell) != 0
                _show_sampled(player.workspace, cell)
        deduce(player)
    count(player.workspace)
    return entry


@kernel
def _follow(examples: Examples, cell: int, hops: int) -> None:
    """Opens a guess in the sampled layout. Each hop through the safe cells after it is an example."""
    player = examples.immortal.table.player
    workspace, board = player.workspace, player.workspace.board
    if workspace.layout[cell]:
        return
    _show_sampled(workspace, cell)
    count(workspace)
    rate(player)
    entry = player.root
    for hop in range(hops):
        if not (board.unknown and player.outlook.safe_cell):
            break
        row = _add_position(examples, 1 / (1 + hop))
        entry = _open_safe_cells(player, entry, _FIRST_HOP << hop)
        examples.value[row] = rate(player)
    undo(board, player.root)


@kernel
def _add_guesses(examples: Examples) -> None:
    player, first = examples.immortal.table.player, examples.guess_size * CHOICES
    choices = player.choices
    count(player.workspace)
    rate(player)
    for index in range(CHOICES):
        at = min(index, choices.size - 1)
        describe_guess(player, choices.cell[at])
        for feature in range(GUESS_INPUTS):
            examples.guesses[(first + index) * GUESS_INPUTS + feature] = player.network.cells[feature]
        examples.guess_safety[first + index] = choices.safety[at]
        examples.guess_value[first + index] = choices.value[at] * (index == at)
    examples.guess_size += 1


@kernel
def _study(examples: Examples) -> int:
    """Makes the examples of a position that needs a guess. Returns the cell to play on with."""
    player = examples.immortal.table.player
    workspace, choices = player.workspace, player.choices
    player.root = workspace.board.trail_size
    rate(player)
    row = _add_position(examples, _GUESS_WEIGHT)
    start_search(player)
    examples.value[row] = choices.value[0]
    if player.method not in (BY_ENDGAME, BY_LOOK_AHEAD):
        examples.value[row] = expect(
            player, choices.cell[0], choices.safety[0], player.root_log_layouts, 1, 0.0
        )
    if player.method == BY_LOOK_AHEAD:
        _add_guesses(examples)
    # The choices share each layout, so that most of its luck cancels between them.
    for _ in range(_LAYOUTS):
        count(workspace)
        sample(workspace)
        for index in range(min(choices.size, _FOLLOWED)):
            _follow(examples, choices.cell[index], 1 if index else _MOST_HOPS)
    explores = uniform(workspace) < _EXPLORATION
    return choices.cell[int(uniform(workspace) * min(choices.size, _FOLLOWED)) if explores else 0]


@kernel
def fill(examples: Examples, size: int) -> None:
    """Plays whole games until there are so many examples."""
    table = examples.immortal.table
    while examples.size < size:
        examples.next_game += 1
        click(table.referee, table.player, begin(table, examples.next_game))
        while (
            examples.size < _ROOM - 2 * (_FOLLOWED + _MOST_HOPS) * _LAYOUTS
            and play_safe_moves(table.referee, table.player) == MUST_GUESS
        ):
            # Nearly half of all guesses come in the same few first positions.
            is_skipped = table.referee.open_count < 3 and uniform(table.player.workspace) < 0.7
            cell = guess(table.player) if is_skipped else _study(examples)
            spare(examples.immortal, cell)
            click(table.referee, table.player, cell)
