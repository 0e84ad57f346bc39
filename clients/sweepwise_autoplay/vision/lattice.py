"""Grows a seed into the lines of a whole board."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sweepwise_autoplay.vision.grid import Box, Grid, Pixels
from sweepwise_autoplay.vision.masks import Mask, best_rectangle
from sweepwise_autoplay.vision.network import Floats
from sweepwise_autoplay.vision.seeds import Seed, vertical_edges

Lines = NDArray[np.float64]

MIN_SIDE = 4
FAINTEST_LINE = 3.5
_REFINEMENTS = 4


@dataclass(frozen=True, slots=True, eq=False)
class Lattice:
    """Lines across the whole picture, which of their cells are outlined, and the best block of those."""

    grid: Grid
    outlined: Mask
    block: Box

    def part(self, block: Box) -> Grid:
        return Grid(self.grid.xs[block.left : block.right + 1], self.grid.ys[block.top : block.bottom + 1])


def grow_lattice(image: Pixels, turned: Pixels, seed: Seed) -> Lattice | None:
    box, pitch, lattice = seed.box, seed.pitch, None
    for _ in range(_REFINEMENTS):
        xs = _find_lines(image[box.top : box.bottom], box.left, box.right, pitch[0])
        ys = _find_lines(turned[box.left : box.right], box.top, box.bottom, pitch[1])
        if min(len(xs), len(ys)) <= MIN_SIDE:
            return None
        grid = Grid(xs, ys)
        outlined = outlined_cells(image, turned, grid)
        earlier, lattice = lattice, Lattice(grid, outlined, _block_at(outlined, grid, box))
        if min(lattice.block.width, lattice.block.height) < 2:
            return None
        board = lattice.part(lattice.block)
        box, pitch = board.box, board.pitch
        if earlier and earlier.block[2:] == lattice.block[2:]:
            break
    return lattice


def _block_at(outlined: Mask, grid: Grid, box: Box) -> Box:
    """The best block of outlined cells that meets the box."""
    scores = np.where(outlined, 1.0, -0.7)
    for _ in range(3):
        block = best_rectangle(scores)
        across = grid.xs[block.left] < box.right and grid.xs[block.right] > box.left
        if across and grid.ys[block.top] < box.bottom and grid.ys[block.bottom] > box.top:
            return block
        scores[block.top : block.bottom, block.left : block.right] = -1
    return Box(0, 0, 0, 0)


def _find_lines(band: Pixels, start: int, end: int, pitch: float) -> tuple[int, ...]:
    """Measures the vertical lines between two columns of a band of rows, and continues them to its ends."""
    width = band.shape[1]
    # The outermost lines merge with the board's frame, so they are left out where enough others remain.
    inset = round(pitch * (0.4 if end - start > 5.5 * pitch else -0.25))
    start, end = max(start + inset, 0), min(end - inset, width)
    profile = _line_profile(band[:, start:end], pitch)
    pitch = exact_pitch(profile, pitch)
    measured = _follow(profile, pitch)
    if len(measured) < 3:
        return ()
    lines = start + _straighten(measured)
    step = (lines[-1] - lines[0]) / (len(lines) - 1)
    before, after = np.arange(lines[0] - step, -step, -step), np.arange(lines[-1] + step, width + step, step)
    lines = np.concatenate([before[::-1], lines, after])
    slack = max(1.5, step / 8)
    lines = lines[(lines > -slack) & (lines < width + slack)]
    return tuple(np.clip(np.floor(lines + 0.4), 0, width).astype(int).tolist())


def _line_profile(band: Pixels, pitch: float) -> Lines:
    """How much of a line each column holds. Strokes of digits miss most rows, so the weaker rows decide."""
    edges = vertical_edges(band, max(2, round(pitch / 6)))
    length = min(round(pitch), len(band))
    spans = [(top, top + length) for top in range(0, len(band) - length + 1, round(0.7 * pitch))]
    steady = np.sqrt(np.clip(steady_edges(band, spans, pitch) - 1, 0, 49))
    steady[:, 1:] = (steady[:, 1:] + steady[:, :-1]) / 2  # Like `edges`, it then lies on a pixel's left side.
    profile = _weaker_rows(edges) + 3 * _weaker_rows(steady)
    return np.convolve(profile, (0.25, 0.5, 0.25), "same")


def _weaker_rows(edges: Floats | Lines) -> Lines:
    weights = np.linspace(1, 0.15, len(edges)) ** 3
    mean: Lines = weights @ np.sort(edges, axis=0) / weights.sum()
    return mean


def exact_pitch(profile: Lines, pitch: float) -> float:
    centred = profile - profile.mean()
    for reach in (max(0.8, 0.03 * pitch), 0.05):
        pitches = pitch + np.linspace(-reach, reach, 31)
        turns = np.exp(2j * np.pi * np.arange(len(profile)) / pitches[:, None])
        power = sum(np.abs(turns**harmonic @ centred) ** 2 for harmonic in (1, 2, 3))
        pitch = float(pitches[np.argmax(power)])
    return pitch


def _follow(profile: Lines, pitch: float) -> Lines:
    """Steps from line to line out of the middle, so that an uneven pitch does not add up to a slip."""
    places = np.arange(len(profile))
    near_middle = np.exp(-(((places - len(profile) / 2) / (5 * pitch)) ** 2))
    raised = np.maximum(profile - np.median(profile), 0) * near_middle
    phase = np.angle(raised @ np.exp(2j * np.pi * places / pitch)) / (2 * np.pi) * pitch
    expected = np.arange(phase % pitch, len(profile), pitch)
    reach = np.arange(-round(pitch / 3), round(pitch / 3) + 1)
    template = np.interp(expected[:, None] + reach, places, profile).T @ np.interp(
        expected, places, near_middle
    )
    fit = np.correlate(np.pad(profile, reach[-1], "edge"), template - template.mean(), "valid")
    enough = 0.25 * np.median(np.interp(expected, places, fit))
    slips = np.arange(-round(max(1.5, 0.05 * pitch)), round(max(1.5, 0.05 * pitch)) + 1)

    def snap(guess: float) -> float:
        tried = np.clip(round(guess) + slips, 1, len(fit) - 2)
        best = int(tried[fit[tried].argmax()])
        left, peak, right = fit[best - 1 : best + 2]
        if peak <= max(enough, left, right) and not peak == right > max(enough, left):
            return guess
        return float(best + (left - right) / (2 * (left - 2 * peak + right)))

    lines = [snap(expected[len(expected) // 2])]
    for step in (pitch, -pitch):
        anchor = lines[0]
        while 0 <= anchor + step < len(profile):
            lines.append(snap(anchor + step))
            anchor += step + 0.7 * (lines[-1] - anchor - step)
    return np.sort(lines)


def _straighten(measured: Lines) -> Lines:
    """An even pitch if that fits, else one that changes once, as when some cells get spare pixels."""
    index = np.arange(len(measured), dtype=np.float64)

    def fitted(*terms: Lines) -> tuple[float, Lines]:
        basis, weights = np.column_stack([np.ones_like(index), index, *terms]), np.ones_like(index)
        for _ in range(3):
            lines = basis @ np.linalg.lstsq(basis * weights[:, None], measured * weights)[0]
            weights = 1 / np.sqrt(1 + (lines - measured) ** 2)
        return float(np.abs(lines - measured).mean()), lines

    error, even = fitted()
    if not 0.3 < error < 3 or len(measured) < 7:
        return even
    bends = (
        fitted(np.maximum(index - bend, 0)) for bend in range(2, len(measured) - 2, len(measured) // 40 + 1)
    )
    bent_error, bent = min(bends, key=lambda fit: fit[0])
    return bent if bent_error < 0.55 * error else even


def steady_edges(image: Pixels, spans: list[tuple[int, int]], pitch: float) -> Lines:
    """The strength of vertical edges that keep their sign all along each span of rows, as `[span, x]`.

    A photograph changes along such an edge as much as across it, and so scores nothing.
    """
    gap = max(1, round(pitch / 40))
    strengths = np.zeros((len(spans), image.shape[1]))
    for index, (top, bottom) in enumerate(spans):
        count = min(max((bottom - top) // 4, 2), 3, bottom - top)
        cuts = [top + (bottom - top) * part // count for part in range(count + 1)]
        parts = np.stack([image[a:b].sum(axis=0, dtype=np.float32) / (b - a) for a, b in pairwise(cuts)])
        change = parts[:, 2 * gap :] - parts[:, : -2 * gap]
        across = _largest_channel(np.maximum(change.min(axis=0), -change.max(axis=0)))
        along = _largest_channel(np.ptp(parts, axis=0))
        strengths[index, gap:-gap] = across - 0.4 * np.minimum(along[2 * gap :], along[: -2 * gap])
    return strengths


def _largest_channel(values: Floats) -> Floats:
    largest: Floats = np.maximum(np.maximum(values[:, 0], values[:, 1]), values[:, 2])
    return largest


def strongest_near(strengths: Lines, lines: tuple[int, ...], pitch: float) -> Lines:
    reach = max(2, round(pitch / 8))
    near = np.clip(np.array(lines)[:, None] + np.arange(-reach, reach), 0, strengths.shape[1] - 1)
    strongest: Lines = strengths[:, near].max(axis=2)
    return strongest


def inner_span(start: int, end: int) -> tuple[int, int]:
    """A cell's side without its corners, which may be round."""
    corner = (end - start + 4) // 7
    return start + corner, end - corner


def _has_both_sides(image: Pixels, xs: tuple[int, ...], ys: tuple[int, ...]) -> Mask:
    pitch = (xs[-1] - xs[0]) / (len(xs) - 1)
    spans = [inner_span(top, bottom) for top, bottom in pairwise(ys)]
    drawn = strongest_near(steady_edges(image, spans, pitch), xs, pitch) > FAINTEST_LINE
    # A picture that is cropped to the board shows no line at its own edge.
    drawn[:, 0] |= xs[0] <= pitch / 8
    drawn[:, -1] |= xs[-1] >= image.shape[1] - pitch / 8
    both: Mask = drawn[:, :-1] & drawn[:, 1:]
    return both


def outlined_cells(image: Pixels, turned: Pixels, grid: Grid) -> Mask:
    """The cells that have an edge along each of their four sides."""
    return _has_both_sides(image, grid.xs, grid.ys) & _has_both_sides(turned, grid.ys, grid.xs).T
