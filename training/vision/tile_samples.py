"""Labelled tiles from invented skins, and things that are no tile."""

import string
from collections.abc import Iterator
from random import Random

import numpy as np
from PIL import Image, ImageDraw

from sweepwise_autoplay.vision.grid import Pixels
from sweepwise_autoplay.vision.reading import SYMBOLS
from sweepwise_autoplay.vision.tiles import NO_TILE, shrink_tile
from training.vision import fonts
from training.vision.paint import any_colour, blotches, degrade, ink_for, nudge
from training.vision.skins import CROSSED, WRITTEN_ZERO, Skin

_DRAWN = SYMBOLS + "." + WRITTEN_ZERO + CROSSED
_CLASSES = {
    symbol: SYMBOLS.index(shown) for symbol, shown in {"0": ".", WRITTEN_ZERO: "0", CROSSED: "F"}.items()
}
_CLASSES = {symbol: label for label, symbol in enumerate(SYMBOLS)} | _CLASSES
_SIDE = 4


def tile_samples(rng: Random) -> Iterator[tuple[Pixels, int]]:
    while True:
        pitch = rng.choice((12, 14, 16, 16, 18, 20, 24, 24, 28, 32, 40))
        skin = Skin(rng, pitch)
        symbols = rng.sample(_DRAWN, _SIDE * _SIDE)
        board = skin.board(["".join(symbols[y * _SIDE : (y + 1) * _SIDE]) for y in range(_SIDE)])
        yield from _cells(rng, board, symbols)
        skin.forget_icons()
        icons = "".join(rng.sample("123456780", 2))
        yield from _cells(rng, skin.board(["F*", icons]), list("F*" + icons))
        yield _misplaced(rng, board), NO_TILE
        yield _clutter(rng, board), NO_TILE


def _cells(rng: Random, board: Image.Image, symbols: list[str]) -> Iterator[tuple[Pixels, int]]:
    side = round(len(symbols) ** 0.5)
    pitch = board.width // side
    framed = Image.new("RGB", (board.width + pitch, board.height + pitch), any_colour(rng))
    framed.paste(board, (pitch // 2, pitch // 2))
    image = degrade(rng, framed, 12 / pitch)
    scale = image.width / framed.width
    for index, symbol in enumerate(symbols):
        slips = [min(max(rng.gauss(0, 0.05), -0.12), 0.12) for _ in "xy"]
        left = (pitch // 2 + (index % side + slips[0]) * pitch) * scale
        top = (pitch // 2 + (index // side + slips[1]) * pitch) * scale
        box = (round(left), round(top), round(left + pitch * scale), round(top + pitch * scale))
        yield shrink_tile(image.crop(box)), _CLASSES[symbol]


def _misplaced(rng: Random, board: Image.Image) -> Pixels:
    """A crop that straddles cells, or holds several."""
    pitch = board.width // _SIDE
    span, left, top = rng.choice(((2, 1, 1), (1, 1 + rng.uniform(0.35, 0.65), 1 + rng.uniform(0.35, 0.65))))
    box = tuple(round(edge * pitch) for edge in (left, top, left + span, top + span))
    return shrink_tile(degrade(rng, board.crop(box), 1))


def _clutter(rng: Random, board: Image.Image) -> Pixels:
    """Text, a photograph, or a window's edge across a cell."""
    pitch, ground = board.width // _SIDE, any_colour(rng)
    image = Image.new("RGB", (pitch, pitch), ground)
    draw, kind = ImageDraw.Draw(image), rng.random()
    if kind < 0.5:
        font = fonts.outline_font(rng, max(8, round(pitch * rng.uniform(0.3, 0.8))))
        words = "".join(rng.choices(string.ascii_lowercase * 2 + string.ascii_uppercase + string.digits, k=9))
        place = (-rng.uniform(0, 0.5) * pitch, rng.uniform(0.2, 0.8) * pitch)
        draw.text(place, words, ink_for(rng, ground), font, anchor="lm")
    elif kind < 0.6:
        image = blotches(rng, image.size, rng.randint(2, 5))
    else:
        if rng.random() < 0.6:
            image = board.crop((pitch, pitch, 2 * pitch, 2 * pitch))
        cut, beyond = rng.uniform(0.3, 0.65) * pitch, 2 * pitch
        cover = rng.choice(
            (
                [cut, -pitch, beyond, beyond],
                [-pitch, cut, beyond, beyond],
                [-pitch, -pitch, pitch - cut, beyond],
                [-pitch, -pitch, beyond, pitch - cut],
            )
        )
        fill = any_colour(rng)
        ImageDraw.Draw(image).rectangle(cover, fill, nudge(fill, -rng.uniform(50, 120)), rng.randint(1, 2))
    return np.asarray(shrink_tile(degrade(rng, image, 1)))
