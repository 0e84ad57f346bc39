"""The exact endgame: in how many of a region's layouts the best play wins.

A position is the list of layouts that still fit. Each search is told a `floor`, the wins that it has to
beat to matter. An answer above the floor is exact, and any other is only an upper bound.
"""

from sweepwise_server.jit.bits import count_bits, lowest_bit, mix
from sweepwise_server.jit.kernel import inline, kernel
from sweepwise_server.strategies.choices import insert_choice
from sweepwise_server.strategies.player import ENDGAME_MEMO, Choices, Endgame, Player

_WORK_A_POSITION = 25


@inline
def _survey(region: Endgame, first: int, size: int) -> None:
    """For each cell: the numbers that it can show, and in how many layouts it is safe."""
    for bit in range(64):
        region.seen[bit] = region.clear[bit] = 0
    for at in range(first, first + size):
        row = 64 * region.sets[at]
        for bit in range(64):
            region.seen[bit] |= region.shows[row + bit]
            region.clear[bit] += region.shows[row + bit] != 0


@inline
def _list_moves(region: Endgame, size: int, depth: int, floor: int) -> tuple[int, int]:
    """Sorts the moves that could beat the floor, safest first. Returns their count, and a bound on the rest.

    A cell that can show only one number tells nothing, and can wait. A safe one that tells something is free.
    """
    telling, free = 0, 0
    for bit in range(64):
        telling |= int(region.seen[bit] & (region.seen[bit] - 1) != 0) << bit
        free |= int(region.clear[bit] == size) << bit
    telling = (telling & free) & -(telling & free) or telling
    count, bound = 0, 1
    while telling:
        bit = lowest_bit(telling)
        telling &= telling - 1
        if region.clear[bit] <= floor:
            bound = max(bound, region.clear[bit])
            continue
        move, at = region.clear[bit] << 12 | count_bits(region.seen[bit]) << 8 | bit, 64 * depth + count
        while at > 64 * depth and region.moves[at - 1] >> 8 < move >> 8:
            region.moves[at] = region.moves[at - 1]
            at -= 1
        region.moves[at] = move
        count += 1
    return count, bound


@inline
def _is_dominated(region: Endgame, first: int, size: int, bit: int, tried: int) -> bool:
    """Whether a move that was tried is safe wherever this one is. Playing that first would lose nothing."""
    for at in range(first, first + size):
        layout = region.layouts[region.sets[at]]
        tried &= ~layout | -(layout >> bit & 1)
        if not tried:
            return False
    return True


@kernel
def _wins_after(player: Player, first: int, size: int, top: int, depth: int, bit: int, floor: int) -> int:
    """Opens a cell: sorts the layouts that survive by the number shown, to `top`, and adds up their wins."""
    region, ends = player.region, 16 * depth
    bounds = region.bounds
    for number in range(10):
        bounds[ends + number] = 0
    for at in range(first, first + size):
        bounds[ends + lowest_bit(region.shows[64 * region.sets[at] + bit] | 512)] += 1
    possible, start = size - bounds[ends + 9], top
    for number in range(10):
        bounds[ends + number], start = start, start + bounds[ends + number]
    for at in range(first, first + size):
        number = lowest_bit(region.shows[64 * region.sets[at] + bit] | 512)
        region.sets[bounds[ends + number]] = region.sets[at]
        bounds[ends + number] += 1
    start = top
    for number in range(9):
        group = bounds[ends + number] - start
        if group > 1 and possible > floor:
            possible -= group
            possible += _wins(player, start, group, top + size, depth + 1, floor - possible)
        start += group
    return possible


@kernel
def _wins(player: Player, first: int, size: int, top: int, depth: int, floor: int) -> int:
    region = player.region
    key = 0
    for at in range(first, first + size):
        key ^= mix(region.sets[at])
    slot = 2 * (key & region.memo_mask)
    if region.memo[slot] == key ^ region.salt:
        known = region.memo[slot + 1]
        if known & 1 or known >> 1 <= floor:
            return known >> 1
    region.work_left -= size + _WORK_A_POSITION
    if region.work_left < 0 or player.workspace.stop[0]:
        region.work_left = -1
        return 0
    _survey(region, first, size)
    count, best = _list_moves(region, size, depth, floor)
    tried = 0
    for index in range(count):
        move = region.moves[64 * depth + index]
        if move >> 12 <= best:
            break
        if not _is_dominated(region, first, size, move & 63, tried):
            best = max(best, _wins_after(player, first, size, top, depth, move & 63, max(best, floor)))
            tried |= 1 << (move & 63)
    region.memo[slot], region.memo[slot + 1] = key ^ region.salt, best << 1 | (best > floor)
    return best


@kernel
def solve_region(player: Player, choices: Choices, wanted: int, work: int) -> bool:
    """Lists the `wanted` best moves of `player.region` with their win chances. False if `work` runs out.

    The first is the same however many are wanted.
    """
    region, size = player.region, player.region.layout_count
    region.work_left, region.salt = work, mix(region.salt + 1)
    region.memo_mask = 255
    while region.memo_mask < min(32 * size, ENDGAME_MEMO - 1):
        region.memo_mask = 2 * region.memo_mask + 1
    _survey(region, 0, size)
    count, _ = _list_moves(region, size, 0, 0)
    if wanted > 1 or not count:
        listed = 0
        for index in range(count):
            listed |= 1 << (region.moves[index] & 63)
        for bit in range(region.cell_count):
            if not listed >> bit & 1 and region.clear[bit]:
                region.moves[count] = region.clear[bit] << 12 | bit
                count += 1
    choices.size, tried = 0, 0
    for index in range(count):
        bit, clear = region.moves[index] & 63, region.moves[index] >> 12
        floor = round(choices.value[wanted - 1] * size) if choices.size == wanted else 0
        if clear > floor and (wanted > 1 or not _is_dominated(region, 0, size, bit, tried)):
            wins = _wins_after(player, 0, size, size, 1, bit, floor)
            tried |= 1 << bit
            if wins > floor:
                insert_choice(choices, wanted, region.cells[bit], clear / size, wins / size)
    player.work_done += (work - region.work_left) >> 2
    return region.work_left >= 0
