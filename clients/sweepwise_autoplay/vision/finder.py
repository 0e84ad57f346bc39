"""Picks the board out of everything in a picture that repeats."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from sweepwise.board import standard_mines
from sweepwise.cell import Cell
from sweepwise.rules import COVERED
from sweepwise_autoplay.vision.blanks import BlankLooks, looks_of
from sweepwise_autoplay.vision.errors import HiddenBoard, NoBoard
from sweepwise_autoplay.vision.grid import Box, Grid, Pixels
from sweepwise_autoplay.vision.growth import with_open_sides, with_unlined_cells
from sweepwise_autoplay.vision.hiding import has_hole, is_cut
from sweepwise_autoplay.vision.labelling import UNKNOWN, Labelling, label_tiles
from sweepwise_autoplay.vision.lattice import MIN_SIDE, Lattice, grow_lattice
from sweepwise_autoplay.vision.masks import Mask, count_around
from sweepwise_autoplay.vision.network import Floats
from sweepwise_autoplay.vision.seeds import Seed, find_seeds
from sweepwise_autoplay.vision.tiles import NO_TILE, classify, classify_carefully, cut_tiles

_MAX_SEEDS = 24
_MAX_CELLS = 40_000
_SPOT_CHECK = 32
_CONVINCING = 200


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    grid: Grid
    looks: Floats
    labelling: Labelling
    outlined: Mask
    hidden: bool

    @property
    def sound_numbers(self) -> int:
        labels, doubtful = self.labelling.labels, self.labelling.doubtful
        return int(((labels > 0) & (labels < COVERED) & (count_around(doubtful) + doubtful == 0)).sum())

    @property
    def merit(self) -> float:
        """Numbers that obey the rules say more than size, since squared paper looks like a fresh board."""
        usual_size = standard_mines(self.grid.width, self.grid.height) is not None
        evidence = np.sqrt(self.outlined.size) * (3 if usual_size else 1) + 5 * self.sound_numbers
        proper = ~self.labelling.doubtful & (self.outlined | (self.labelling.labels < COVERED))
        squareness = min(self.grid.pitch) / max(self.grid.pitch)
        return float(evidence * (proper.mean() * squareness) ** 6 * (0.5 if self.hidden else 1))


def locate_board(image: Pixels) -> Sighting:
    sightings = _sightings(image)
    if not sightings:
        raise NoBoard(
            "no Minesweeper board is in sight: show the whole board, with cells of 12 pixels or more"
        )
    best = max(sightings, key=lambda sighting: sighting.merit)
    if best.hidden or any(_are_pieces(best, other) for other in sightings):
        raise HiddenBoard("the board is partly hidden: close or move what covers it, and show all of it")
    return best


def _sightings(image: Pixels) -> list[Sighting]:
    turned = np.asarray(Image.fromarray(image).transpose(Image.Transpose.TRANSPOSE))
    seeds, sightings, seen = find_seeds(image, turned), [], set()
    for _ in range(_MAX_SEEDS):
        if not seeds:
            break
        seed = seeds.pop(0)
        seeds = [other for other in seeds if not _repeats(other, seed.box, seed.pitch)]
        lattice = grow_lattice(image, turned, seed)
        if lattice is None or (grid := lattice.part(lattice.block)) in seen:
            continue
        seen.add(grid)
        sighting = _whole_board(image, lattice)
        if sighting is None:
            seeds = [other for other in seeds if not _repeats(other, grid.box, grid.pitch)]
            continue
        sightings.append(sighting)
        if sighting.merit > _CONVINCING and standard_mines(grid.width, grid.height) and not sighting.hidden:
            break
        seeds = [other for other in seeds if not _explained_by(other, sighting)]
    return sightings


def _whole_board(image: Pixels, lattice: Lattice) -> Sighting | None:
    """The outlined block, unless numbers without outlines around it make a larger board that obeys the rules."""
    lattice = with_open_sides(image, lattice)
    sighting = _inspect(image, lattice)
    if sighting is None and min(lattice.block[2:]) >= MIN_SIDE:
        return None
    wider = with_unlined_cells(image, lattice)
    other = _inspect(image, wider) if wider.block != lattice.block else None
    if other is None or other.hidden or other.labelling.doubtful.any():
        return sighting
    return other if other.sound_numbers >= (sighting.sound_numbers if sighting else 0) + 4 else sighting


def _lies_in(seed: Seed, box: Box) -> bool:
    x, y = seed.box.left + seed.box.width / 2, seed.box.top + seed.box.height / 2
    return box.left <= x <= box.right and box.top <= y <= box.bottom


def _explained_by(seed: Seed, sighting: Sighting) -> bool:
    box = sighting.grid.box
    return _lies_in(seed, box) if sighting.hidden else box.gap_to(seed.box) < -min(seed.box[2:]) / 4


def _same_pitch(one: tuple[float, float], other: tuple[float, float]) -> bool:
    return all(abs(a - b) <= max(0.03 * a, 0.6) for a, b in zip(one, other, strict=True))


def _repeats(seed: Seed, box: Box, pitch: tuple[float, float]) -> bool:
    return _lies_in(seed, box) and _same_pitch(seed.pitch, pitch)


def _are_pieces(one: Sighting, other: Sighting) -> bool:
    """Whether two blocks of cells are what a window leaves showing on its two sides."""
    a, b, slack = one.grid.box, other.grid.box, one.grid.pitch[0] / 4
    if not _same_pitch(one.grid.pitch, other.grid.pitch) or standard_mines(one.grid.width, one.grid.height):
        return False
    side_by_side = max(abs(a.top - b.top), abs(a.bottom - b.bottom)) < slack < abs(a.left - b.left)
    stacked = max(abs(a.left - b.left), abs(a.right - b.right)) < slack < abs(a.top - b.top)
    return side_by_side or stacked


def _inspect(image: Pixels, lattice: Lattice) -> Sighting | None:
    """Reads the lattice's block, unless it is no board."""
    block, grid = lattice.block, lattice.part(lattice.block)
    if min(block.width, block.height) < MIN_SIDE or block.width * block.height > _MAX_CELLS:
        return None
    outlined = lattice.outlined[block.top : block.bottom, block.left : block.right]
    cells = [Cell(x, y) for y in range(grid.height) for x in range(grid.width)]
    some = cells[:: len(cells) // _SPOT_CHECK | 1]
    if np.mean(classify(cut_tiles(image, grid, some)).argmax(axis=1) == NO_TILE) > 0.25:
        return None
    tiles, shape = cut_tiles(image, grid, cells), (grid.height, grid.width)
    looks, chances = looks_of(tiles).reshape(*shape, -1), classify_carefully(tiles).reshape(*shape, -1)
    labelling = label_tiles(np.full(shape, UNKNOWN, np.uint8), looks, chances, BlankLooks())
    if not _is_minesweeper(labelling):
        return None
    hidden = has_hole(outlined, labelling) or is_cut(image, lattice, labelling, looks)
    return Sighting(grid, looks, labelling, outlined, hidden)


def _is_minesweeper(labelling: Labelling) -> bool:
    """A calendar or a sudoku breaks the rules all over."""
    numbers = (labelling.labels > 0) & (labelling.labels < COVERED)
    unreadable = labelling.foreign | labelling.unsure
    return bool(unreadable.mean() < 0.2 and labelling.broken.sum() <= 0.3 * numbers.sum() + 2)
