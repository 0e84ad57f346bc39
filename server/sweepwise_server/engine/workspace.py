"""All the memory of one count. Kernels allocate nothing.

Cells that touch the same numbers form a *box*, and boxes that are linked by numbers a *component*. Placing
a component's boxes one after another gives layers of *states*: what the half-filled numbers still need.
"""

import numpy as np

from sweepwise_server.engine.board import MAX_CELLS, Board
from sweepwise_server.jit.kernel import inline
from sweepwise_server.jit.memory import Struct, array, structs

COUNTED, IMPOSSIBLE, WRONG_TOTAL, TOO_HARD, STOPPED = range(5)

MAX_STATES = 1 << 23
MAX_EDGES = 2 * MAX_STATES
MAX_WAYS = 1 << 25
MAX_LAYER = 1 << 20
MAX_LAYER_WAYS = 1 << 22
MAX_OPEN_NUMBERS = 30
MAX_TREE_VALUES = 1 << 22
MAX_COMPONENTS = MAX_CELLS // 4
CACHE_SLOTS = 1 << 13


class Box(Struct):
    anchor: int
    cells: int
    """A mask of the neighbours of the number `anchor`."""
    size: int
    first_state: int
    """The layer before this box is placed. It ends where the next box's begins."""
    risk: float


class Component(Struct):
    key: int
    first_box: int
    end_box: int
    """One more box follows the last, with no cells: it holds the final layer."""
    cells: int
    states: int
    fewest: int
    span: int
    """It holds `fewest` to `fewest + span - 1` mines. 0 if no layout fits, or if it was too hard."""
    ways: int
    """Where its number of layouts for each mine count starts in `Tables.ways`."""
    log_ways: int
    shares: int
    """Likewise their logarithms, and the chance of each mine count given the rest of the board."""
    in_logs: int
    """Whether its tables hold logarithms, because the counts would overflow."""
    too_hard_for: int
    """The state limit at which counting was given up, or 0."""
    has_risks: int
    drawn: int
    """Its mines in the layout being sampled."""


class Tables(Struct):
    """The counted components. They stay from one count to the next, and are found again by their key."""

    component_count: int
    box_count: int
    state_count: int
    edge_count: int
    ways_count: int
    slots = array(np.int32, CACHE_SLOTS)
    components = structs(Component, MAX_COMPONENTS)
    boxes = structs(Box, 2 * MAX_CELLS)
    first_edge = array(np.int32, MAX_STATES + 2)
    first_choice = array(np.uint8, MAX_STATES)
    """A state's edges put this many mines in the next box, then one more each."""
    target = array(np.int32, MAX_EDGES)
    fewest = array(np.int32, MAX_STATES)
    span = array(np.int32, MAX_STATES)
    first_way = array(np.int32, MAX_STATES)
    ways = array(np.float64, MAX_WAYS)
    """For each state: in how many ways the later boxes can be filled with `fewest`, `fewest + 1`... mines."""


class Sweep(Struct):
    """Scratch for one component."""

    stamp: int
    number_count: int
    numbers = array(np.int32, MAX_CELLS)
    seen = array(np.int64, MAX_CELLS)
    """Holds `stamp` for the cells that the current pass has reached."""
    found = array(np.int64, MAX_CELLS)
    """Likewise for the numbers whose component the current count has found."""
    unplaced = array(np.uint8, MAX_CELLS)
    slot = array(np.uint8, MAX_CELLS)
    open_numbers = array(np.int32, MAX_CELLS)
    touched_slot = array(np.int64, 8)
    touched_room = array(np.int64, 8)
    keys = array(np.int64, 4 * MAX_LAYER)
    lookup = array(np.int32, 4 * MAX_LAYER)
    flow = array(np.float64, 2 * MAX_LAYER_WAYS)


class Node(Struct):
    fewest: int
    span: int
    first: int
    component: int
    drawn: int


class Tree(Struct):
    """Convolves the components by mine count, in pairs. Node `leaves + i` joins nodes `2i` and `2i + 1`."""

    leaves: int
    in_logs: int
    total: float
    log_odds: float
    nodes = structs(Node, 2 * MAX_COMPONENTS)
    inside = array(np.float64, MAX_TREE_VALUES)
    outside = array(np.float64, MAX_TREE_VALUES)


class Workspace(Struct):
    state_limit: int
    """A component with more states is too hard."""
    memory_limit: int
    part_count: int
    hard_parts: int
    """Components that were too hard. Their cells count as interior, so what is proven still holds."""
    interior: int
    """Unknown cells that touch no number."""
    interior_risk: float
    fewest: int
    most: int
    """The range of mines in the components."""
    log_layouts: float
    effort: int
    """The size of the last count, whatever it could reuse: a clock that is the same on every machine."""
    is_bloated: int
    """Whether some job has touched so much of this memory that it should not be kept."""
    stop = array(np.int64, 1, volatile=True)
    generator = array(np.int64, 4)
    parts = array(np.int32, MAX_COMPONENTS)
    """The components of the current position."""
    risk = array(np.float64, MAX_CELLS)
    """For unknown cells next to a number: exactly 0 or 1 only where that is proven."""
    layout = array(np.uint8, MAX_CELLS)
    """A sampled layout: 1 at each unknown cell that holds a mine."""
    probabilities = array(np.float64, MAX_CELLS)
    """The finished map, with no border."""
    board: Board
    tables: Tables
    sweep: Sweep
    tree: Tree


@inline
def part(workspace: Workspace, index: int) -> Component:
    return workspace.tables.components[workspace.parts[index]]


@inline
def risk_of(workspace: Workspace, cell: int) -> float:
    """The chance of a mine in an unknown cell, after a count."""
    return workspace.risk[cell] if workspace.board.around[cell] & 0xFF00 else workspace.interior_risk


@inline
def table_bytes(tables: Tables) -> int:
    return 17 * tables.state_count + 4 * tables.edge_count + 8 * tables.ways_count
