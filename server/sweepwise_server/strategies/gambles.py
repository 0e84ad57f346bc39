"""Guesses that no information can spare. Owed anyway, they are best taken at once, for what they show."""

from sweepwise_server.engine.board import (
    BLANK,
    MINED,
    UNKNOWN,
    Board,
    need,
    neighbour,
    numbers_around,
    unknown_around,
)
from sweepwise_server.engine.workspace import Workspace, risk_of
from sweepwise_server.jit.bits import count_bits
from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.strategies.player import Outlook, Prospects

_LONGEST_CHAIN = 16


@inline
def _silence(workspace: Workspace, cell: int) -> float:
    """The chance that a cell will never show a number."""
    state = workspace.board.state[cell]
    return risk_of(workspace, cell) if state == UNKNOWN else 1.0 * (MINED <= state <= BLANK)


@kernel
def twin_chance(workspace: Workspace, cell: int, along: int, across: int) -> float:
    """About how likely it is that nothing will ever tell `cell` from the unknown cell `along` from it."""
    chance = 1.0
    for side in range(-1, 2):
        chance *= _silence(workspace, cell - along + side * across)
        chance *= _silence(workspace, cell + 2 * along + side * across)
        if chance == 0:
            break
    return chance


@inline
def touches_a_one(board: Board, cell: int) -> bool:
    """For twins this means that they are not both mines, so opening one costs only what is lost anyway."""
    numbers = numbers_around(board, cell)
    while numbers and need(board, neighbour(board, cell, numbers)) != 1:
        numbers &= numbers - 1
    return numbers != 0


@inline
def _gather_chain(board: Board, outlook: Outlook, start: int) -> int:
    """Follows numbers with one mine in two cells, and signs the cells in turn. Returns how many there are."""
    outlook.chain[0], outlook.sign[start] = start, 1
    done, length = 0, 1
    while done < length <= _LONGEST_CHAIN:
        cell = outlook.chain[done]
        done += 1
        numbers = numbers_around(board, cell)
        while numbers:
            number = neighbour(board, cell, numbers)
            numbers &= numbers - 1
            pair = unknown_around(board, number)
            if count_bits(pair) == 2:
                other = neighbour(board, number, pair) + neighbour(board, number, pair & (pair - 1)) - cell
                if not outlook.sign[other]:
                    outlook.chain[length], outlook.sign[other] = other, -outlook.sign[cell]
                    length += 1
    return length


@inline
def _can_tell(board: Board, outlook: Outlook, cell: int) -> bool:
    """Whether a cell outside the chain would show different numbers for its two arrangements."""
    if outlook.sign[cell] or MINED <= board.state[cell] <= BLANK:
        return False
    balance = 0
    for direction in range(8):
        balance += outlook.sign[cell + board.step[direction]]
    return balance != 0


@inline
def prospects_of(outlook: Outlook, cell: int) -> Prospects:
    """Blank until a chain of the position last described has touched the cell."""
    prospects = outlook.prospects[cell]
    if prospects.position != outlook.position:
        prospects.position, prospects.told_chain = outlook.position, 0
        prospects.length = prospects.tellers = prospects.ties = prospects.chains_told = 0
        prospects.loss = 0.0
    return prospects


@kernel
def weigh_chain(workspace: Workspace, outlook: Outlook, start: int) -> bool:
    """Finds what could tell the two arrangements of the chain of `start` apart, and notes it for each cell.

    True if nothing can, not even the total, and if the gamble was not noted before.
    """
    board = workspace.board
    length = _gather_chain(board, outlook, start)
    balance, tellers, ties, silence = 0, 0, int(length > _LONGEST_CHAIN), 1.0
    for index in range(length):
        cell = outlook.chain[index]
        balance += outlook.sign[cell]
        for direction in range(8):
            near = cell + board.step[direction]
            if _can_tell(board, outlook, near) and prospects_of(outlook, near).told_chain != start:
                outlook.prospects[near].told_chain = start
                outlook.prospects[near].chains_told += 1
                if board.state[near] <= 8:
                    ties += 1
                else:
                    tellers, silence = tellers + 1, silence * _silence(workspace, near)
    ties += balance != 0
    risk = risk_of(workspace, start)
    is_forced = tellers + ties == 0
    is_new = outlook.seen[start] != outlook.stamp
    for index in range(length):
        cell = outlook.chain[index]
        prospects = prospects_of(outlook, cell)
        prospects.length, prospects.tellers, prospects.ties = length, tellers, ties
        prospects.loss = min(risk, 1 - risk) * silence / length
        outlook.sign[cell] = 0
        if is_forced:
            outlook.seen[cell] = outlook.stamp
    return is_forced and is_new
