"""Finds a board whose cells are little pictures with no lines between them, and sorts those into kinds."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageFilter

from sweepwise_autoplay.vision.grid import Box, Grid, Pixels
from sweepwise_autoplay.vision.lattice import MIN_SIDE, Lines, exact_pitch
from sweepwise_autoplay.vision.masks import Counts, Mask, best_rectangle, count_around
from sweepwise_autoplay.vision.network import Floats
from sweepwise_autoplay.vision.seeds import Seed
from sweepwise_autoplay.vision.tiles import TILE

_ALIKE = 0.7
_VAGUELY_ALIKE = 0.45
_LEAST_DETAIL = 1.0
_MAX_EXAMPLES = 1500
_MOST_GROUPS = 16
_MAX_CLUSTERED = 700


def find_sprite_grid(image: Pixels, seed: Seed) -> tuple[Grid, Floats] | None:
    """The block of cells whose pictures recur, and their details as `[y, x, value]`."""
    box, pitch = seed.box, seed.pitch
    for _ in range(3):
        change = box.crop(image).astype(np.float32)
        change = (
            np.square(change[1:, 1:] - change[1:, :-1]) + np.square(change[1:, 1:] - change[:-1, 1:])
        ).sum(axis=2)
        xs = _lines(np.sqrt(change.mean(axis=0)), box.left + 1, pitch[0], image.shape[1])
        ys = _lines(np.sqrt(change.mean(axis=1)), box.top + 1, pitch[1], image.shape[0])
        if min(len(xs), len(ys)) <= MIN_SIDE:
            return None
        details = _details(image, xs, ys)
        block = best_rectangle(np.where(_recurring(details), 1.0, -1.0))
        while (inner := _without_fence(details, block)) != block:
            block = inner
        if min(block.width, block.height) < MIN_SIDE:
            return None
        xs, ys = xs[block.left : block.right + 1], ys[block.top : block.bottom + 1]
        grid = Grid(*(tuple(np.round(lines).astype(int).tolist()) for lines in (xs, ys)))
        box, pitch = grid.box, grid.pitch
    return grid, details[block.top : block.bottom, block.left : block.right]


def _lines(profile: Lines, start: int, pitch: float, length: int) -> Lines:
    """Evenly spaced lines, each early in the gap between two pictures, which tend to sit low."""
    pitch = exact_pitch(profile, pitch)
    offsets = np.arange(0, pitch, 0.5)
    places = offsets[:, None] + pitch * np.arange(int(len(profile) / pitch))
    folded = np.interp(places, np.arange(len(profile)), profile).mean(axis=1)
    quiet = folded < folded.min() + 0.12 * np.ptp(folded) + 1e-6
    middle = int(folded.argmin())
    before, after = (
        int(np.argmin(side)) for side in (np.roll(quiet, -middle - 1)[::-1], np.roll(quiet, -middle))
    )
    offset = (middle - before + 1) / 2 + min((before + after) / 4, pitch / 12)
    return np.arange((start + offset) % pitch, length, pitch)


def _details(image: Pixels, xs: Lines, ys: Lines) -> Floats:
    """What is left of each cell without the smooth backdrop that shows through it."""
    size = ((len(xs) - 1) * TILE, (len(ys) - 1) * TILE)
    even = Image.fromarray(image).resize(size, Image.Resampling.BILINEAR, (xs[0], ys[0], xs[-1], ys[-1]))
    sharp, blurred = (
        np.asarray(even.filter(ImageFilter.GaussianBlur(radius)), np.float32) for radius in (0.6, 2)
    )
    cells = (sharp - blurred).reshape(len(ys) - 1, TILE, len(xs) - 1, TILE, 3)[:, 2:-1, :, 1:-1]
    return cells.transpose(0, 2, 1, 3, 4).reshape(len(ys) - 1, len(xs) - 1, -1)


def _likeness(these: Floats, those: Floats) -> Floats:
    """1 for equal details, and 0 for unrelated or very faint ones."""
    these, those = these.reshape(-1, these.shape[-1]), those.reshape(-1, those.shape[-1])
    energies = np.square(these).sum(axis=1)[:, None] + np.square(those).sum(axis=1)
    likeness: Floats = 2 * these @ those.T / (energies + _LEAST_DETAIL * these.shape[1])
    return likeness


def _repeated(flat: Floats) -> Counts:
    """Which pictures recur. A straight edge does too, but looks the same when shifted by half a cell."""
    squares = flat.reshape(len(flat), TILE - 3, TILE - 2, 3)
    energy = np.square(flat).mean(axis=1)
    varied = np.minimum(*(squares.var(axis=axis).mean(axis=(1, 2)) for axis in (1, 2))) > 0.15 * energy
    drawn = np.flatnonzero(varied & (energy > _LEAST_DETAIL))
    examples = flat[drawn[:: len(drawn) // _MAX_EXAMPLES + 1]]
    repeated: Counts = drawn[(_likeness(flat[drawn], examples) > _ALIKE).sum(axis=1) >= 3]
    return repeated


def _recurring(details: Floats) -> Mask:
    recurring = np.zeros(details.shape[:2], np.bool_)
    recurring.flat[_repeated(details.reshape(-1, details.shape[-1]))] = True
    return recurring | (count_around(recurring) >= 6)


def _without_fence(details: Floats, block: Box) -> Box:
    """A decorated frame recurs too, but its pictures are found nowhere inside."""
    if min(block.width, block.height) <= MIN_SIDE:
        return block
    cells = details[block.top : block.bottom, block.left : block.right]
    left, right, top, bottom = (
        int(np.median(_likeness(side, cells[2:-2, 2:-2]).max(axis=1)) < _ALIKE)
        for side in (cells[:, 0], cells[:, -1], cells[0], cells[-1])
    )
    return Box(block.left + left, block.top + top, block.width - left - right, block.height - top - bottom)


def sort_sprites(details: Floats) -> Iterator[tuple[Counts, Mask]]:
    """Ways to number each cell's kind, from the most kinds down, each with the cells that fit none.

    A backdrop shows most through the plain covered tile, so one kind at a time is allowed to vary more:
    it is kind 0, the covered one, and takes in those cells too.
    """
    flat, shape = details.reshape(-1, details.shape[-1]), details.shape[:2]
    ways = _merged_means(flat[_repeated(flat)])
    for rank in range(3):
        for means in (means for means in ways if rank < len(means)):
            means = np.concatenate([means[[rank]], means[_likeness(means[rank], means)[0] < _VAGUELY_ALIKE]])
            likeness = _likeness(flat, means)
            odd = likeness.max(axis=1) < _VAGUELY_ALIKE
            yield np.where(odd, 0, likeness.argmax(axis=1)).reshape(shape), odd.reshape(shape)


def _groupings(flat: Floats) -> Iterator[Counts]:
    """Each cell's group at each of the last steps of Ward's clustering, from many groups down to one."""
    sizes, groups, energies = np.ones(len(flat)), np.arange(len(flat)), np.square(flat).sum(axis=1)
    costs = (energies[:, None] + energies - 2 * flat @ flat.T).astype(np.float64)
    np.fill_diagonal(costs, np.inf)
    for left in range(len(flat) - 1, 0, -1):
        kept, merged = divmod(int(costs.argmin()), len(flat))
        joint = (sizes + sizes[kept]) * costs[kept] + (sizes + sizes[merged]) * costs[merged]
        joint = (joint - sizes * costs[kept, merged]) / (sizes + sizes[kept] + sizes[merged])
        costs[kept], costs[:, kept], costs[merged], costs[:, merged] = joint, joint, np.inf, np.inf
        sizes[kept] += sizes[merged]
        groups = np.where(groups == merged, kept, groups)
        if left <= _MOST_GROUPS:
            yield groups


def _merged_means(flat: Floats) -> list[Floats]:
    """The mean picture of each kind, the commonest first, for each way that mixes no unlike pictures."""
    flat = flat[:: len(flat) // _MAX_CLUSTERED + 1]
    ways: list[Floats] = []
    for groups in _groupings(flat):
        names, sizes = np.unique(groups, return_counts=True)
        order = np.argsort(-sizes, kind="stable")
        means = np.stack([flat[groups == name].mean(axis=0) for name in names[order]])
        means = means[: max(int((sizes >= 3).sum()), 1)]
        if ways and _likeness(ways[0], means).max(axis=1).min() < _ALIKE:
            break
        ways.append(means)
    return ways
