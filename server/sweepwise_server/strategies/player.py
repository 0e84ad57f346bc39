"""The memory of a built-in strategy. It holds only what a player can see."""

import numpy as np

from sweepwise_server.engine.board import MAX_CELLS
from sweepwise_server.engine.workspace import Workspace
from sweepwise_server.jit.memory import Struct, array, structs
from sweepwise_server.strategies.network import Network
from sweepwise_server.strategies.rooms import Rooms

MAX_CANDIDATES = 64
MAX_DEPTH = 24
MAX_ENDGAME_CELLS = 62
MAX_ENDGAME_LAYOUTS = 200_000
ENDGAME_MEMO = 1 << 20
LEAF_MEMO = 1 << 12
OPENING_MEMO = 1 << 16

BY_SAFETY, BY_ENDGAME, BY_FORCED_GUESS, BY_POCKET, BY_LOOK_AHEAD = range(5)


class Prospects(Struct):
    """A cell's part in chains: cells that numbers link in pairs, so that they have only two arrangements."""

    position: int
    length: int
    """Of its own chain, or 0."""
    tellers: int
    """Covered cells whose number would settle that chain."""
    ties: int
    """Open numbers that could settle it later, and the total if that could."""
    loss: float
    """Its share of the chance that no teller is safe and the gamble is then lost."""
    chains_told: int
    told_chain: int


class Outlook(Struct):
    """What `features.describe` finds in a position, besides the network's inputs."""

    safe_cell: int
    """The most telling of the safe cells that are not open yet, or 0."""
    forced_cell: int
    """A cell of a gamble that no information can spare, or 0."""
    ceiling: float
    """The win chance cannot be higher: forced gambles, or else the next guess, must be survived."""
    best_risk: float
    position: int
    """Counts the positions described."""
    prospects = structs(Prospects, MAX_CELLS)
    stamp: int
    seen = array(np.int64, MAX_CELLS)
    chain = array(np.int32, 32)
    sign = array(np.int8, MAX_CELLS)


class Choices(Struct):
    """Candidate guesses, best first."""

    size: int
    cell = array(np.int32, MAX_CANDIDATES)
    safety = array(np.float64, MAX_CANDIDATES)
    value = array(np.float64, MAX_CANDIDATES)


class Leaf(Struct):
    """A position of the look-ahead."""

    line: int
    log_layouts: float
    value: float
    has_safe_cell: int
    least_budget: float
    """What it takes to search on from here."""


class Endgame(Struct):
    """Every layout of a small region, as a bit for each of its cells."""

    cell_count: int
    layout_count: int
    end_part: int
    work_left: int
    salt: int
    memo_mask: int
    cells = array(np.int32, 64)
    neighbours = array(np.int64, 64)
    parts = array(np.int32, 64)
    fewest_after = array(np.int32, 65)
    most_after = array(np.int32, 65)
    layouts = array(np.int64, MAX_ENDGAME_LAYOUTS)
    shows = array(np.uint16, 64 * MAX_ENDGAME_LAYOUTS)
    """For each layout and cell: 1 << the number that it would show, or 0 for a mine."""
    sets = array(np.int32, 2 * 64 * MAX_ENDGAME_LAYOUTS)
    """A stack of lists of layouts."""
    seen = array(np.uint16, 64)
    clear = array(np.int32, 64)
    moves = array(np.int64, 64 * 130)
    bounds = array(np.int32, 16 * 130)
    memo = array(np.int64, 2 * ENDGAME_MEMO)


class Player(Struct):
    logic: int
    seed: int
    corners: int
    endgame: int
    forced: int
    breadth: int
    depth: int
    margin: float
    work: int

    stated_risk: float
    method: int
    """How the last guess was chosen."""
    root: int
    """The length of the trail at the position that is being searched."""
    root_log_layouts: float
    work_done: int
    level: int
    contenders: int
    progress: float
    """The chance that the cell last searched, if safe, yields another safe cell."""
    is_dead: int
    """Whether that cell can show only one number, which makes it a risk for nothing."""
    line: int
    """A hash of the numbers assumed since the root."""
    leaf_salt: int
    leaves = structs(Leaf, LEAF_MEMO)
    outcomes = structs(Leaf, MAX_DEPTH + 1)
    memo_salt: int
    """Stands for the settings and the level."""
    memo_key = array(np.int64, OPENING_MEMO)
    memo_cell = array(np.int32, OPENING_MEMO)
    choices: Choices
    ranking: Choices
    """Scratch for sorting `choices` again."""
    lines = structs(Choices, MAX_DEPTH)
    """The choices in each position along the line being looked at."""
    outlook: Outlook
    rooms: Rooms
    network: Network
    region: Endgame
    workspace: Workspace
