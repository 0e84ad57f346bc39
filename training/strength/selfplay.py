"""Examples from self-play: short walks that branch off a game wherever it needs a guess.

A position's label is the expectation over all the numbers that its next cell could show, plus the surprises
that the network meets later on the walk. The luck of the numbers drawn is thus taken out, and only the
network's own error is left as noise: TD(lambda) with exact expectations.
"""

import numpy as np

from sweepwise_server.engine.board import SAFE, assume, mines_around, neighbour, show, undo, unknown_around
from sweepwise_server.engine.count import count
from sweepwise_server.engine.sample import sample, uniform
from sweepwise_server.engine.workspace import Workspace
from sweepwise_server.games.referee import MUST_GUESS, click, play_safe_moves
from sweepwise_server.games.simulate import begin
from sweepwise_server.jit.bits import mix
from sweepwise_server.jit.kernel import kernel
from sweepwise_server.jit.memory import Struct, array
from sweepwise_server.strategies.cell_features import IS_DEAD, describe_cell
from sweepwise_server.strategies.choices import describe_guess
from sweepwise_server.strategies.lookahead import expect, rate
from sweepwise_server.strategies.network import CELL_INPUTS, PLAIN_INPUTS
from sweepwise_server.strategies.player import BY_ENDGAME, BY_LOOK_AHEAD, Player
from sweepwise_server.strategies.search import start_search
from training.strength.immortal import Immortal, spare

CHOICES = 12
MOST_EXAMPLES = 1 << 14
_LAMBDA = 0.92
_EXPLORATION = 0.2
_BRANCHES = 6
_BREADTH_ON_A_WALK = 5
_SHORT_WALK, _LONG_WALK = 4, 100
_LONG_SHARE = 0.2


class Examples(Struct):
    next_game: int
    size: int
    cell_size: int
    guess_size: int
    plain = array(np.float32, MOST_EXAMPLES * PLAIN_INPUTS)
    safe_rows = array(np.int64, MOST_EXAMPLES)
    rows = array(np.int64, MOST_EXAMPLES)
    cells = array(np.float32, 2000 * MOST_EXAMPLES * CELL_INPUTS)
    ceiling = array(np.float32, MOST_EXAMPLES)
    value = array(np.float32, MOST_EXAMPLES)
    unknown = array(np.float32, MOST_EXAMPLES)
    guesses = array(np.float32, MOST_EXAMPLES * CHOICES * CELL_INPUTS)
    guess_safety = array(np.float32, MOST_EXAMPLES * CHOICES)
    guess_value = array(np.float32, MOST_EXAMPLES * CHOICES)
    branches = array(np.int64, _BRANCHES)
    # The steps of the walk under way.
    step_example = array(np.int64, _LONG_WALK)
    step_rated = array(np.float64, _LONG_WALK)
    step_expected = array(np.float64, _LONG_WALK)
    step_safety = array(np.float64, _LONG_WALK)
    immortal: Immortal

    def clear(self) -> None:
        self.size = self.cell_size = self.guess_size = 0


@kernel
def _add_position(examples: Examples) -> int:
    player, example = examples.immortal.table.player, examples.size
    network = player.network
    for index in range(PLAIN_INPUTS):
        examples.plain[example * PLAIN_INPUTS + index] = network.inputs[index]
    for index in range(network.rows * CELL_INPUTS):
        examples.cells[examples.cell_size + index] = network.cells[index]
    examples.cell_size += network.rows * CELL_INPUTS
    examples.safe_rows[example], examples.rows[example] = network.safe_rows, network.rows
    examples.ceiling[example] = player.outlook.ceiling
    examples.unknown[example] = player.workspace.board.unknown
    examples.size += 1
    return example


@kernel
def _add_guesses(examples: Examples) -> None:
    player, first = examples.immortal.table.player, examples.guess_size * CHOICES
    choices = player.choices
    count(player.workspace)
    rate(player)
    for index in range(CHOICES):
        at = min(index, choices.size - 1)
        describe_guess(player, choices.cell[at])
        for feature in range(CELL_INPUTS):
            examples.guesses[(first + index) * CELL_INPUTS + feature] = player.network.cells[feature]
        examples.guess_safety[first + index] = choices.safety[at]
        examples.guess_value[first + index] = choices.value[at] * (index == at)
    examples.guess_size += 1


@kernel
def _show_sampled(workspace: Workspace, cell: int) -> None:
    board = workspace.board
    number, cells = mines_around(board, cell), unknown_around(board, cell)
    while cells:
        number += workspace.layout[neighbour(board, cell, cells)]
        cells &= cells - 1
    show(board, cell, number)


@kernel
def _survive(workspace: Workspace, cell: int) -> None:
    """Opens a guess in a new layout, in which it is safe."""
    assume(workspace.board, cell, 0)
    count(workspace)
    sample(workspace)
    _show_sampled(workspace, cell)


@kernel
def _open_dead_cells(player: Player) -> None:
    """Those safe cells that can show only one number, which a look-ahead leaves covered."""
    board = player.workspace.board
    for entry in range(player.root, board.trail_size):
        cell = board.trail[entry]
        if cell > 0 and board.state[cell] == SAFE:
            describe_cell(player, cell, 0)
            if player.network.cells[IS_DEAD]:
                _show_sampled(player.workspace, cell)
    count(player.workspace)


@kernel
def _take_step(examples: Examples, step: int) -> bool:
    """Finds what the position just rated leads to, and plays on. False where that is known exactly."""
    player = examples.immortal.table.player
    workspace, choices, cell = player.workspace, player.choices, player.outlook.safe_cell
    if not cell or step % 5 == 4:
        _open_dead_cells(player)
    if cell:
        player.leaf_salt = mix(player.leaf_salt + 1)
        examples.step_safety[step] = 1.0
        examples.step_expected[step] = expect(player, cell, 1.0, workspace.log_layouts, 1, 0.0)
        _show_sampled(workspace, cell)
        return True
    start_search(player)
    cell, safety = choices.cell[0], choices.safety[0]
    examples.step_safety[step], examples.step_expected[step] = safety, choices.value[0]
    if player.method == BY_ENDGAME:
        return False
    if player.method != BY_LOOK_AHEAD:
        examples.step_expected[step] = expect(player, cell, safety, player.root_log_layouts, 1, 0.0)
    _survive(workspace, cell)
    return True


@kernel
def _walk(examples: Examples, cell: int, most_steps: int) -> None:
    """Opens a guess, plays on for a while, labels the positions on the way, and goes back."""
    player = examples.immortal.table.player
    workspace, board = player.workspace, player.workspace.board
    root, steps, goes_on = board.trail_size, 0, True
    player.root = root
    _survive(workspace, cell)
    while goes_on and steps < most_steps:
        count(workspace)
        rated = rate(player)
        if not board.unknown or workspace.hard_parts:
            break
        # Far into a cascade, one position is much like the next.
        is_kept = steps < 8 or player.network.safe_rows * uniform(workspace) < 1.5
        examples.step_example[steps] = _add_position(examples) if is_kept else -1
        examples.step_rated[steps] = rated
        goes_on = _take_step(examples, steps)
        steps += 1
    surprise = 0.0
    for step in range(steps - 1, -1, -1):
        label = examples.step_expected[step] + _LAMBDA * examples.step_safety[step] * surprise
        surprise = label - examples.step_rated[step]
        if examples.step_example[step] >= 0:
            examples.value[examples.step_example[step]] = label
    undo(board, root)


@kernel
def _study(examples: Examples) -> int:
    """Makes the examples of a position that needs a guess. Returns the cell to play on with."""
    player = examples.immortal.table.player
    workspace, choices = player.workspace, player.choices
    player.breadth = CHOICES
    start_search(player)
    player.breadth, branches = _BREADTH_ON_A_WALK, min(choices.size, _BRANCHES)
    if player.method == BY_LOOK_AHEAD:
        _add_guesses(examples)
    for index in range(branches):
        examples.branches[index] = choices.cell[index]
    # Nearly half of all guesses come in the same few first positions.
    is_skipped = examples.immortal.table.referee.open_count < 3 and uniform(workspace) < 0.6
    for index in range(0 if is_skipped else branches):
        is_long = not index and uniform(workspace) < _LONG_SHARE
        steps = _LONG_WALK if is_long else 1 + int(uniform(workspace) * 2 * _SHORT_WALK)
        _walk(examples, examples.branches[index], steps)
    return examples.branches[int(uniform(workspace) * branches) if uniform(workspace) < _EXPLORATION else 0]


@kernel
def play_game(examples: Examples) -> None:
    table = examples.immortal.table
    examples.next_game += 1
    click(table.referee, table.player, begin(table, examples.next_game))
    while (
        examples.size < MOST_EXAMPLES - 2 * _LONG_WALK
        and play_safe_moves(table.referee, table.player) == MUST_GUESS
        and not table.player.workspace.hard_parts
    ):
        cell = _study(examples)
        spare(examples.immortal, cell)
        click(table.referee, table.player, cell)
