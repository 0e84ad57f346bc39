"""The cheap deductions: the two single-cell rules, and set difference between two numbers."""

from sweepwise_server.engine.board import (
    WINDOW_MIDDLE,
    Board,
    linked_numbers,
    need,
    neighbour,
    numbers_around,
    settle,
    unknown_around,
    window,
)
from sweepwise_server.jit.bits import count_bits, lowest_bit
from sweepwise_server.jit.kernel import inline, kernel


@inline
def _check_number(board: Board, number: int) -> None:
    cells, mines = unknown_around(board, number), need(board, number)
    room = count_bits(cells)
    if 0 < mines < room:
        board.changed[number >> 6] |= 1 << (number & 63)
    elif mines < 0 or mines > room:
        board.conflict = number
    else:
        board.live[number >> 6] &= ~(1 << (number & 63))
        while cells:
            cell = neighbour(board, number, cells)
            settle(board, cell, int(mines > 0))
            board.cause[cell], board.partner[cell] = number, 0
            cells &= cells - 1


@kernel
def apply_single_rules(board: Board) -> bool:
    """Applies them until nothing follows. False if a number cannot be satisfied."""
    if board.checked < 0:
        board.checked = 0
        for word in range((board.size >> 6) + 1):
            numbers = board.live[word]
            while numbers:
                _check_number(board, word * 64 + lowest_bit(numbers))
                numbers &= (numbers - 1) & board.live[word]
    while board.checked < board.trail_size and not board.conflict:
        cell = board.trail[board.checked]
        board.checked += 1
        if cell < 0:
            _check_number(board, -cell)
            continue
        numbers = numbers_around(board, cell)
        while numbers:
            _check_number(board, neighbour(board, cell, numbers))
            numbers &= numbers - 1
    return not board.conflict


@inline
def _settle_window(board: Board, number: int, partner: int, cells: int, is_mine: int) -> None:
    while cells:
        cell = number + board.window_step[lowest_bit(cells)]
        settle(board, cell, is_mine)
        board.cause[cell], board.partner[cell] = number, partner
        cells &= cells - 1


@inline
def _subtract_neighbours(board: Board, number: int) -> bool:
    """If one number needs more mines than another by all the cells that it has alone, those are mines,
    and the cells that the other has alone are safe."""
    own = window(unknown_around(board, number), WINDOW_MIDDLE)
    others = linked_numbers(board, number)
    while others:
        bit = lowest_bit(others)
        others &= others - 1
        other = number + board.window_step[bit]
        theirs = window(unknown_around(board, other), bit)
        only_own, only_theirs = own & ~theirs, theirs & ~own
        excess = need(board, number) - need(board, other)
        if own != theirs and (excess == count_bits(only_own) or -excess == count_bits(only_theirs)):
            own_are_mines = excess == count_bits(only_own)
            _settle_window(board, number, other, only_theirs if own_are_mines else only_own, 0)
            _settle_window(board, number, other, only_own if own_are_mines else only_theirs, 1)
            return True
    return False


@kernel
def apply_set_difference(board: Board) -> bool:
    """Applies it and the single-cell rules until nothing follows. False if a number cannot be satisfied."""
    if not apply_single_rules(board):
        return False
    settled = -1
    while settled != board.trail_size:
        settled = board.trail_size
        for word in range((board.size >> 6) + 1):
            while board.changed[word] & board.live[word]:
                bit = lowest_bit(board.changed[word] & board.live[word])
                if not _subtract_neighbours(board, word * 64 + bit):
                    board.changed[word] &= ~(1 << bit)
                elif not apply_single_rules(board):
                    return False
    return True
