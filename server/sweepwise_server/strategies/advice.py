"""Turns a built-in strategy's choice into the advice of an analysis."""

from collections.abc import Iterator

import numpy as np

from sweepwise.analysis import Advice, AnalysisOptions, Candidate, Deductions
from sweepwise.board import FirstClick
from sweepwise.cell import Cell
from sweepwise.rules import COVERED
from sweepwise_server.engine.board import SAFE
from sweepwise_server.engine.control import Control
from sweepwise_server.engine.counter import Problem, Risks, load_problem
from sweepwise_server.engine.mapping import Mapping
from sweepwise_server.engine.weights import ALMOST_ONE
from sweepwise_server.engine.workspace import COUNTED
from sweepwise_server.strategies.builtin import BUILT_IN, COUNTING
from sweepwise_server.strategies.openings import opening_cell
from sweepwise_server.strategies.player import Player
from sweepwise_server.strategies.policy import configure, deduce, guess

_SHOWN = 5


def _safety(risks: Risks, cell: Cell) -> float:
    risk = float(risks[cell.y, cell.x])
    return min(1 - risk, ALMOST_ONE) if risk else 1.0


def _by_safety(risks: Risks, first: Cell | None = None) -> tuple[Candidate, ...]:
    flat = np.where(risks < 1, risks, np.inf).ravel()
    safest = np.flatnonzero(flat <= np.partition(flat, min(_SHOWN, flat.size) - 1)[:_SHOWN].max())
    safest = safest[np.argsort(flat[safest], kind="stable")][:_SHOWN].tolist()
    cells = [Cell(*divmod(index, risks.shape[1])[::-1]) for index in safest if flat[index] < 1]
    cells = list(dict.fromkeys([first, *cells] if first else cells))[:_SHOWN]
    return tuple(Candidate(cell, _safety(risks, cell)) for cell in cells)


def _deduce_all(player: Player, problem: Problem) -> bool:
    """Settles all that the strategy can see. False where its count cannot finish."""
    board, settled = player.workspace.board, -1
    load_problem(player.workspace, problem)
    while settled != board.trail_size:
        settled = board.trail_size
        if deduce(player) != COUNTED:
            return False
    return player.logic < COUNTING or not player.workspace.hard_parts


def _by_rules_or_chance(player: Player, problem: Problem, risks: Risks) -> Candidate:
    board = player.workspace.board
    _deduce_all(player, problem)
    settled = board.trail[: board.trail_size]
    safe = settled[board.state[settled] == SAFE]
    cell = player.workspace.board.cell_at(safe[0] if len(safe) else guess(player))
    return Candidate(cell, _safety(risks, cell), note="" if len(safe) else "a random guess")


def advise(
    player: Player,
    problem: Problem,
    mapping: Mapping,
    deductions: Deductions,
    options: AnalysisOptions,
    control: Control,
    deadline: float,
) -> Iterator[Advice]:
    name, risks = str(options.strategy), mapping.risks
    counts = BUILT_IN[options.strategy.name].logic >= COUNTING
    if counts and deductions.safe:
        yield Advice(tuple(Candidate(cell, 1.0) for cell in deductions.safe[:_SHOWN]), name)
        return
    if not (risks < 1).any():
        yield Advice((), name)
        return
    configure(player, options.strategy)
    player.seed = options.seed
    if (problem.cells == COVERED).all():
        height, width = problem.cells.shape
        load_problem(player.workspace, problem)
        cell = (
            opening_cell(width, height, options.first_click)
            if counts
            else player.workspace.board.cell_at(guess(player))
        )
        safety = _safety(risks, cell) if options.first_click == FirstClick.ANY else 1.0
        yield Advice((Candidate(cell, safety, note="the first click"),), name)
    elif not counts:
        yield Advice((_by_rules_or_chance(player, problem, risks),), name)
    else:
        with control.until(deadline, player.workspace.stop):
            is_counted = mapping.is_exact and _deduce_all(player, problem)
        yield Advice(
            _by_safety(risks, player.workspace.board.cell_at(guess(player)) if is_counted else None), name
        )
