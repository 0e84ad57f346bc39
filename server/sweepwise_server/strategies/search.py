"""Chooses a guess for the chance to win the game. Effort is counted in work, never in time."""

from sweepwise_server.engine.workspace import risk_of
from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.strategies.choices import TIE, insert_choice, list_choices
from sweepwise_server.strategies.endgame import solve_region
from sweepwise_server.strategies.features import describe
from sweepwise_server.strategies.lookahead import expect, start_looking
from sweepwise_server.strategies.player import (
    BY_ENDGAME,
    BY_FORCED_GUESS,
    BY_LOOK_AHEAD,
    BY_POCKET,
    BY_SAFETY,
    Choices,
    Player,
)
from sweepwise_server.strategies.regions import REST, is_pocket, list_layouts
from sweepwise_server.strategies.simple import safest_cell

_ENDGAME_WORK_A_LAYOUT = 400
_CONTENDERS = (8, 4, 3)
"""The most choices that go on to the second level, to the third, and to any further one."""
_FIRST_BUDGET = 40.0
"""Of the second level, roughly in positions rated. Each further level has four times as much."""
_LATE = 40.0
"""The log of a number of layouts. Below it the network errs most, and a deeper search mends most."""
_DEAD_DISCOUNT = 0.9
"""Keeps noise from ever ranking first a cell that tells nothing."""


@inline
def _choose(player: Player, method: int, cell: int) -> None:
    player.method, player.choices.size = method, 0
    insert_choice(player.choices, 1, cell, 1 - risk_of(player.workspace, cell), -1.0)


@kernel
def solve_exactly(player: Player, which: int, wanted: int, effort: int) -> bool:
    """Puts the best moves of a region in `choices`, if it is small enough."""
    work = player.endgame * _ENDGAME_WORK_A_LAYOUT * effort
    return list_layouts(player, which, player.endgame) and solve_region(player, player.choices, wanted, work)


@inline
def _solve_a_pocket(player: Player) -> bool:
    for index in range(player.workspace.part_count):
        if is_pocket(player, index) and solve_exactly(player, index, 1, 1):
            return True
    return False


@inline
def _repeats(choices: Choices, index: int) -> bool:
    """Whether a choice looks just like the one before it, as two empty corners do."""
    if not index or abs(choices.safety[index] - choices.safety[index - 1]) > 1e-9:
        return False
    return abs(choices.value[index] - choices.value[index - 1]) < TIE * choices.value[index]


@inline
def _rank(player: Player, count: int, budget: float) -> bool:
    """Searches the first `count` choices, and sorts them again. False if that was cut short."""
    choices, searched = player.choices, player.ranking
    searched.size, value = 0, 0.0
    for index in range(count):
        cell, safety = choices.cell[index], choices.safety[index]
        if index and (player.work_done > player.work or player.workspace.stop[0]):
            break
        if budget and _repeats(choices, index):
            insert_choice(searched, count, cell, safety, value)
        elif budget or not index or safety > searched.value[0]:
            value = expect(player, cell, safety, player.root_log_layouts, 1, budget)
            value *= _DEAD_DISCOUNT if player.is_dead else 1.0
            insert_choice(searched, count, cell, safety, value)
    if budget and (player.work_done > player.work or player.workspace.stop[0]):
        return False
    for index in range(searched.size):
        choices.cell[index], choices.safety[index] = searched.cell[index], searched.safety[index]
        choices.value[index] = searched.value[index]
    choices.size = choices.size if budget else searched.size
    player.contenders = searched.size
    return True


@kernel
def look_ahead(player: Player) -> None:
    """Ranks the promising guesses of the position just described, one move deep."""
    list_choices(player, player.choices, player.breadth)
    if player.choices.size:
        player.method, player.level = BY_LOOK_AHEAD, 1
        _rank(player, player.choices.size, 0.0)
    else:
        _choose(player, BY_SAFETY, safest_cell(player))


@kernel
def start_search(player: Player) -> None:
    """Makes a first choice, in a position whose count has just proved nothing."""
    workspace = player.workspace
    start_looking(player)
    if workspace.hard_parts:
        _choose(player, BY_SAFETY, safest_cell(player))
        return
    describe(player)
    if player.outlook.forced_cell:
        _choose(player, BY_FORCED_GUESS, player.outlook.forced_cell)
    elif player.endgame and _solve_a_pocket(player):
        player.method = BY_POCKET
    elif player.endgame and solve_exactly(player, REST, 1, 1) and player.choices.size:
        player.method = BY_ENDGAME if player.region.cell_count == workspace.board.unknown else BY_POCKET
    elif player.depth:
        player.work_done = 0
        look_ahead(player)
    else:
        _choose(player, BY_SAFETY, safest_cell(player))


@kernel
def _close_choices(player: Player) -> int:
    choices, level = player.choices, player.level
    depth = player.depth + (player.depth > 1 and player.root_log_layouts < _LATE)
    if player.method != BY_LOOK_AHEAD or level >= depth:
        return 1
    margin = player.margin * (1 + 1.5 * _LATE / (10 + player.root_log_layouts))
    least, close, distinct = choices.value[0] * (1 - margin / level), 1, 1
    while close < player.contenders and choices.value[close] > least:
        distinct += not _repeats(choices, close)
        if distinct > _CONTENDERS[min(level, len(_CONTENDERS)) - 1]:
            break
        close += 1
    return close if distinct > 1 else 1


def can_deepen(player: Player) -> bool:
    return _close_choices(player) > 1


@kernel
def deepen(player: Player) -> bool:
    """Searches the choices that are close to the best one level deeper. False when there is no more to do."""
    close, budget = _close_choices(player), _FIRST_BUDGET * (1 << 2 * max(player.level - 1, 0))
    player.level += 1
    return close > 1 and _rank(player, close, budget)
