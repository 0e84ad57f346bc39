"""Labelled lines of the text that surrounds a board: counters, clocks, captions and buttons."""

import string
from collections.abc import Iterator
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from sweepwise_autoplay.vision.grid import Pixels
from sweepwise_autoplay.vision.text import ICON, LINE_WIDTH, pad_line, shrink_line
from training.vision import fonts, shapes
from training.vision.paint import Colour, any_colour, degrade, ink_for, shade

_CAPTIONS = ("Mines", "Time", "Flags", "Score", "Bombs", "Left", "Timer", "Best", "Level", "Moves", "sec")


def text_samples(rng: Random) -> Iterator[tuple[Pixels, str]]:
    while True:
        image, text = _display(rng) if rng.random() < 0.3 else _printed(rng)
        line = shrink_line(degrade(rng, image, max(11 / image.height, 0.6)))
        if 2 * len(text) + 4 <= line.shape[1] <= LINE_WIDTH:
            yield pad_line(line), text


def _number(rng: Random) -> str:
    return str(rng.randrange(rng.choice((10, 100, 100, 1000)))).zfill(rng.choice((1, 1, 1, 2, 3)))


def _phrase(rng: Random) -> str:
    letters = "".join(rng.choices(string.ascii_lowercase, k=rng.randint(1, 6)))
    word = rng.choice((rng.choice(_CAPTIONS), letters))
    word = rng.choice((word, word.capitalize(), word.capitalize(), word.upper()))
    first, second = _number(rng), _number(rng)
    return rng.choice(
        (
            *(first, first, f"{first}/{second}", f"{first} / {second}", f"{first}:{second.zfill(2)}"),
            *(word, f"{word}: {first}", f"{word} : {first}", f"{first} {word}", f"{word}:"),
            f"{word[-2:]}: {first}{rng.choice(('/', ' / '))}{second}",
            rng.choice((f"{first}.{second}", f"-{first}", f"[{first}:{second}] {word}", f"{first}x{second}")),
        )
    )


def _printed(rng: Random) -> tuple[Image.Image, str]:
    text = _phrase(rng)
    font = fonts.bitmap_font(rng) if rng.random() < 0.15 else fonts.outline_font(rng, rng.randint(11, 26))
    mask = fonts.text_mask(text, font, smooth=rng.random() < 0.9)
    text = text.lower().replace("[", ICON).replace("]", ICON)
    if rng.random() < 0.15:
        side = round(mask.height * rng.uniform(1, 1.4)) + 1
        icon = _icon(rng).resize((side, side))
        if rng.random() < 0.4:
            mask, text = icon, ICON
        else:
            joined = Image.new("L", (side + rng.randint(2, side) + mask.width, side))
            joined.paste(icon)
            joined.paste(mask, (joined.width - mask.width, (side - mask.height) // 2))
            mask, text = joined, f"{ICON} {text}"
    ground = any_colour(rng)
    return _framed(rng, [(mask, ink_for(rng, ground, 70))], ground, rng.random() < 0.12), text


def _icon(rng: Random) -> Image.Image:
    if rng.random() < 0.4:
        return fonts.text_mask(rng.choice("☺☹◷◴☰✕□↻⚙★"), fonts.symbol_font())
    layers = rng.choice((shapes.flag, shapes.mine))(rng)
    return ImageChops.lighter(layers[0], layers[-1])


def _display(rng: Random) -> tuple[Image.Image, str]:
    text = rng.choice(("", "", "", "", "", "", "-")) + _number(rng).zfill(rng.choice((2, 3, 3, 3, 4)))
    return segment_display(rng, text), text


def segment_display(rng: Random, text: str) -> Image.Image:
    """Seven-segment digits, perhaps with the unlit segments showing."""
    style = (rng.randint(3, 10), rng.randint(0, 3), rng.random() < 0.8)
    step, height = 32 + rng.randint(4, 16), rng.randint(13, 36)
    lit, unlit = (Image.new("L", (step * (len(text) - 1) + 32, 60)) for _ in range(2))
    for index, symbol in enumerate(text):
        lit.paste(shapes.segment_digit(symbol, *style), (index * step, 0))
        unlit.paste(shapes.segment_digit("8", *style), (index * step, 0))
    size = (round(lit.width * height / 60 * rng.uniform(0.8, 1.25)), height)
    lit, unlit = (mask.resize(size, Image.Resampling.BOX) for mask in (lit, unlit))
    if rng.random() < 0.2:
        slant = rng.uniform(0.03, 0.15)
        shear = (1, slant, -slant * height, 0, 1, 0)
        size = (size[0] + round(slant * height), height)
        lit, unlit = (mask.transform(size, Image.Transform.AFFINE, shear, 2) for mask in (lit, unlit))
    ground = (0, 0, 0) if rng.random() < 0.4 else any_colour(rng)
    ink = (255, 0, 0) if ground == (0, 0, 0) and rng.random() < 0.6 else ink_for(rng, ground, 60)
    dither = np.indices(size[::-1]).sum(axis=0) % 2
    glow = rng.choice((0, 0, rng.uniform(0.08, 0.35), dither * rng.uniform(0.3, 0.6)))
    unlit = Image.fromarray((np.asarray(unlit) * glow).astype(np.uint8))
    if not np.any(glow) and rng.random() < 0.7:
        lit = unlit = lit.crop(lit.getbbox())
    return _framed(rng, [(unlit, ink), (lit, ink)], ground, rng.random() < 0.55)


def _framed(
    rng: Random, layers: list[tuple[Image.Image, Colour]], ground: Colour, panel: bool
) -> Image.Image:
    """Adds the margins that a detector leaves, and perhaps a panel's border."""
    width, height = layers[0][0].size
    left, top, right, bottom = (rng.randint(1, max(2, round(height * 0.25))) for _ in range(4))
    image = Image.new("RGB", (left + width + right, top + height + bottom), ground)
    for mask, colour in layers:
        image.paste(colour, (left, top), mask)
    if not panel:
        return image
    outside, rim = any_colour(rng), rng.randint(1, max(2, height // 5))
    framed = Image.new("RGB", (image.width + 2 * rim, image.height + 2 * rim), outside)
    draw, relief = ImageDraw.Draw(framed), rng.choice((0, 64))
    draw.rectangle([rim - 1, rim - 1, rim + image.width, rim + image.height], shade(outside, relief))
    draw.rectangle([rim - 1, rim - 1, rim + image.width - 1, rim + image.height - 1], shade(outside, -relief))
    framed.paste(image, (rim, rim))
    return framed
