"""Invents Minesweeper skins: tiles, fonts, colours, flags and mines, all from one seed."""

from collections.abc import Sequence
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from training.vision import fonts, shapes
from training.vision.paint import Colour, any_colour, blotches, ink_for, nudge, shade

CROSSED = "x"
"""A wrong flag, as a lost game shows it."""
WRITTEN_ZERO = "o"
STYLES = ("bevel", "bevel", "lines", "gaps", "chequer", "glossy")
UNLINED = "unlined"
"""A style with no lines between open cells, which is only tested on."""


class Skin:
    """Draws rows of the symbols that `sweepwise see` prints."""

    def __init__(
        self, rng: Random, pitch: int, style: str | None = None, font: fonts.Font | None = None
    ) -> None:
        self._rng = rng
        self.pitch = pitch
        self.style = style or rng.choice(STYLES)
        self._open = any_colour(rng)
        same_face = self.style == "bevel" and rng.random() < 0.5
        self._covered = self._open if same_face else ink_for(rng, self._open, 15)
        self._line = nudge(self._open, rng.choice((-1, -1, 1)) * rng.uniform(18, 120))
        self._border = max(1, round(pitch * rng.uniform(0.03, 0.14)))
        self._relief = rng.uniform(25, 110)
        self._radius = rng.choice((0, rng.uniform(0, 0.25))) * pitch
        self._chequer = rng.uniform(8, 16)
        self._tinted = rng.random() < 0.15
        self._shadow = rng.random() < 0.12
        self._height = rng.uniform(0.42, 0.8) if rng.random() < 0.85 else rng.uniform(0.8, 1.1)
        self._height = max(self._height, 7 / pitch)
        self._stretch = rng.choice((1, 1, rng.uniform(0.8, 1.55)))
        self._offset = (rng.gauss(0, 0.035), rng.gauss(0, 0.035))
        self._cramped = rng.random() < 0.14
        if self._cramped:
            self._height = rng.uniform(0.85, 1.15)
            self._offset = (rng.uniform(-0.08, 0.2), rng.uniform(-0.08, 0.16))
        self._outlined = rng.random() < 0.1
        self._texture = rng.choice(("sheen", "dither", "inset", "grain", "slope", *[""] * 8))
        self._veil = rng.uniform(0.05, 0.25) if rng.random() < 0.15 else 0
        self._lettering = rng.choices(("outline", "coarse", "bitmap", "segments"), (60, 18, 19, 3))[0]
        if font:
            self._lettering = "outline"
        self._font = font or self._choose_font()
        self._stroke = rng.choice((0, 0, 0, 1, 2))
        self._tiles: dict[tuple[str, bool], Image.Image] = {}
        self._glyphs: dict[str, list[tuple[Image.Image, Colour]]] = {}
        self._grounds: dict[str, Colour] = {}

    def _choose_font(self) -> fonts.Font:
        if self._lettering == "bitmap":
            return fonts.bitmap_font(self._rng)
        return fonts.outline_font(self._rng, self._rng.randint(11, 18) if self._lettering == "coarse" else 40)

    def board(self, rows: Sequence[str]) -> Image.Image:
        image = Image.new("RGB", (len(rows[0]) * self.pitch, len(rows) * self.pitch))
        for y, row in enumerate(rows):
            for x, symbol in enumerate(row):
                key = (symbol, self.style == "chequer" and (x + y) % 2 == 1)
                if key not in self._tiles:
                    self._tiles[key] = self._tile(*key)
                image.paste(self._tiles[key], (x * self.pitch, y * self.pitch))
        for y, row in enumerate(rows):
            for x, symbol in enumerate(row):
                self._stamp(image, symbol, x, y)
                if self._cramped:
                    self._repaint_lines(image, x, y)
        if self._veil:
            backdrop = blotches(self._rng, image.size, self._rng.randint(1, 5) * self.pitch)
            image = Image.blend(image, backdrop, self._veil)
        return image

    def _repaint_lines(self, image: Image.Image, x: int, y: int) -> None:
        """A font too large for its cells is cut by the lines, and spills into the next cell."""
        corners = [x * self.pitch, y * self.pitch, (x + 1) * self.pitch, (y + 1) * self.pitch]
        ImageDraw.Draw(image).rectangle(corners, None, self._line, 1)

    def forget_icons(self) -> None:
        """Makes the next board show other flags, mines and colours."""
        self._glyphs.clear()

    def _ground(self, symbol: str) -> Colour:
        if symbol not in self._grounds:
            special = self._tinted or (symbol in "*F" and self._rng.random() < 0.3)
            usual = self._covered if symbol in ".F?" else self._open
            self._grounds[symbol] = any_colour(self._rng) if special and symbol not in ".0" else usual
        return self._grounds[symbol]

    def _tile(self, symbol: str, odd: bool) -> Image.Image:
        ground, last, border = self._ground(symbol), self.pitch - 1, self._border
        raised = symbol in ".F?" or (symbol == "*" and self._rng.random() < 0.3)
        tile = Image.new("RGB", (self.pitch, self.pitch), nudge(ground, self._chequer) if odd else ground)
        draw = ImageDraw.Draw(tile)
        if self.style == UNLINED:
            self._line = self._open
        if self.style in ("gaps", "glossy", UNLINED):
            tile.paste(self._line, (0, 0, self.pitch, self.pitch))
            near = border // 2
            draw.rounded_rectangle(
                [near, near, last - border + near, last - border + near], self._radius, ground
            )
        if self.style == "glossy":
            light = Image.linear_gradient("L").resize(tile.size).rotate(180 * raised)
            tile.paste((255, 255, 255), mask=light.point(lambda level: level * self._relief / 300))
        elif self.style == "bevel" and raised:
            for step in range(border):
                far = last - step
                draw.line([(step, far), (far, far), (far, step)], shade(ground, -self._relief))
                draw.line([(step, far - 1), (step, step), (far - 1, step)], shade(ground, self._relief))
        elif self.style in ("bevel", "lines"):
            draw.rectangle([0, 0, last, border // 3], self._line)
            draw.rectangle([0, 0, border // 3, last], self._line)
        if raised and self._texture:
            tile.paste(nudge(ground, self._relief), mask=self._texture_mask())
        return tile

    def _texture_mask(self) -> Image.Image:
        y, x = (np.indices((self.pitch, self.pitch)) + 0.5) / self.pitch
        from_centre = np.maximum(np.abs(x - 0.5), np.abs(y - 0.5))
        strength = {
            "sheen": np.clip(0.8 - 1.5 * np.hypot(x - 0.35, y - 0.3), 0, 1),
            "dither": np.indices(x.shape).sum(axis=0) % 2 * 0.6,
            "inset": (np.abs(from_centre - 0.33) < 0.04) * 0.5,
            "grain": np.random.default_rng(self.pitch).random(x.shape) * 0.35,
            "slope": (x + y) / 2,
        }[self._texture]
        return Image.fromarray((255 * strength * (from_centre < 0.42)).astype(np.uint8))

    def _stamp(self, image: Image.Image, symbol: str, x: int, y: int) -> None:
        if symbol not in self._glyphs:
            self._glyphs[symbol] = self._glyph(symbol)
        for mask, colour in self._glyphs[symbol]:
            left = round((x + 0.5 + self._offset[0]) * self.pitch - mask.width / 2)
            top = round((y + 0.5 + self._offset[1]) * self.pitch - mask.height / 2)
            if self._shadow:
                image.paste(shade(self._ground(symbol), -60), (left + 1, top + 1), mask)
            image.paste(colour, (left, top), mask)

    def _glyph(self, symbol: str) -> list[tuple[Image.Image, Colour]]:
        if symbol in ".0":
            return []
        rng, ground = self._rng, self._ground(symbol)
        if symbol not in "F*" + CROSSED:
            mask, ink = self._digit("0" if symbol == WRITTEN_ZERO else symbol), ink_for(rng, ground)
            if not self._outlined or self.pitch < 20:
                return [(mask, ink)]
            rim = ImageOps.expand(mask, 1).filter(ImageFilter.MaxFilter(3))
            return [(rim, ink_for(rng, ink)), (mask, ink)]
        layers = (
            shapes.flag if symbol == "F" or (symbol == CROSSED and rng.random() < 0.4) else shapes.mine
        )(rng)
        height = max(rng.uniform(0.45, 0.9) * self.pitch, 8)
        width = min(height * layers[0].width / layers[0].height * rng.uniform(0.85, 1.2), 0.9 * self.pitch)
        size = (max(round(width), 4), round(height))
        ink = ink_for(rng, ground)
        colours = [ink, rng.choice((ink, ink_for(rng, ground), ink_for(rng, ground)))]
        masks = [layer.resize(size, Image.Resampling.BOX) for layer in layers]
        if rng.random() < 0.25 and size[1] >= 10:
            masks = [mask.point(lambda level: 255 * (level > 90)) for mask in masks]
        painted = list(zip(masks, colours, strict=False))
        if rng.random() < 0.15:
            painted.insert(0, (masks[-1].filter(ImageFilter.MaxFilter(3)), any_colour(rng)))
        if symbol == "*" and rng.random() < 0.25:
            glow = Image.radial_gradient("L").resize(size).point(lambda level: max(170 - level, 0))
            glow = ImageChops.offset(glow, -size[0] // 6, -size[1] // 6)
            painted.append((ImageChops.multiply(glow, masks[0]), any_colour(rng)))
        if symbol == CROSSED:
            side = round(self.pitch * rng.uniform(0.7, 0.9))
            painted.append((shapes.cross(rng).resize((side, side)), ink_for(rng, ink, 60)))
        return painted

    def _digit(self, text: str) -> Image.Image:
        if self._lettering == "segments" and text != "?":
            mask = shapes.segment_digit(text, 7 + 2 * self._stroke, 1, pointed=self._stroke == 0)
        elif self._lettering in ("outline", "segments"):
            mask = fonts.text_mask(text, self._font, stroke=self._stroke)
        else:
            mask = fonts.text_mask(text, self._font, smooth=False)
            if self._stroke == 1:
                mask = mask.crop((0, 0, mask.width + 1, mask.height))
                mask = ImageChops.lighter(mask, ImageChops.offset(mask, 1, 0))
            mask = mask.resize((mask.width * 4, mask.height * 4), Image.Resampling.NEAREST)
        height = self._height * self.pitch
        width = min(height * mask.width / mask.height * self._stretch, self.pitch * max(self._height, 0.8))
        if text == "1" and self._stroke == 2:
            width *= 0.7
        return mask.resize((max(round(width), 2), round(height)), Image.Resampling.BOX)
