"""Places where a picture's edges repeat in both directions: each may be a part of a board."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from sweepwise_autoplay.vision.grid import Box, Pixels
from sweepwise_autoplay.vision.network import Floats

MIN_PITCH = 9
MAX_PITCH = 220
"""Room for cells of 100 points on a screen of double density."""

_WINDOWS = (64, 128, 256, 512, 1024)
_STRIP = 4
_MIN_STRENGTH = 0.25
_MAX_ASPECT = 1.5


@dataclass(frozen=True, slots=True)
class Seed:
    box: Box
    pitch: tuple[float, float]
    strength: float


def vertical_edges(image: Pixels, strip: int) -> Floats:
    """The change from each pixel's left neighbour, in strips of rows. Faint lines count nearly as much."""
    strips = np.asarray(Image.fromarray(image).reduce((1, strip))).astype(np.int16)
    change = np.abs(np.diff(strips, axis=1, prepend=strips[:, :1]))
    largest = np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2])
    edges: Floats = np.sqrt(np.clip(largest - 1, 0, 49).astype(np.float32))
    return edges


def find_seeds(image: Pixels, turned: Pixels) -> list[Seed]:
    """The strongest first. `turned` is the picture with its axes swapped."""
    across, down = vertical_edges(image, _STRIP), vertical_edges(turned, _STRIP)
    height, width = image.shape[:2]
    seeds = []
    for size in _WINDOWS:
        window = (min(size, width), min(size, height))
        if min(window) < 3 * MIN_PITCH or size > 2 * max(width, height):
            continue
        lefts, tops = _starts(width, window[0]), _starts(height, window[1])
        lags = min(min(window) // 3, MAX_PITCH) + 2
        repeats_x = _repeats(across, tops, lefts, window, lags)
        repeats_y = _repeats(down, lefts, tops, window[::-1], lags).transpose(1, 0, 2)
        promising = np.minimum(repeats_x.max(axis=2), repeats_y.max(axis=2)) > _MIN_STRENGTH
        for row, column in np.argwhere(promising):
            box = Box(int(lefts[column]), int(tops[row]), *window)
            if seed := _seed(box, repeats_x[row, column], repeats_y[row, column]):
                seeds.append(seed)
    return sorted(seeds, key=lambda seed: -seed.strength)


def _starts(length: int, window: int) -> NDArray[np.intp]:
    return np.linspace(0, length - window, -(-2 * (length - window) // window) + 1).astype(np.intp)


def _repeats(
    edges: Floats, tops: NDArray[np.intp], lefts: NDArray[np.intp], window: tuple[int, int], lags: int
) -> Floats:
    """The height of each peak in each window's autocorrelation, as `[row, column, lag]`."""
    width, height = window
    bands = np.stack([edges[top // _STRIP : (top + height) // _STRIP].mean(axis=0) for top in tops])
    bands[:, 1:-1] = (bands[:, :-2] + 2 * bands[:, 1:-1] + bands[:, 2:]) / 4
    profiles = sliding_window_view(bands, width, axis=1)[:, lefts]
    profiles = profiles - profiles.mean(axis=2, keepdims=True)
    sums = np.fft.irfft(np.abs(np.fft.rfft(profiles, 2 * width)) ** 2)[..., : lags + 1]
    means = sums / (width - np.arange(lags + 1) / 2)
    alike = means / (means[..., :1] + 0.003)
    peaks = np.zeros(alike.shape, np.float32)
    is_peak = (alike[..., 1:-1] >= alike[..., :-2]) & (alike[..., 1:-1] > alike[..., 2:])
    above_valley = alike - np.maximum(np.minimum.accumulate(alike, axis=2), 0)
    peaks[..., 1:-1] = above_valley[..., 1:-1] * is_peak
    peaks[..., :MIN_PITCH] = 0
    return peaks


def _fundamental(peaks: Floats) -> int:
    """The shortest strong period that the strongest is a multiple of."""
    best = int(peaks.argmax())
    for lag in np.flatnonzero(peaks > 0.65 * peaks[best]).tolist():
        times = round(best / lag)
        if abs(best - times * lag) <= times:
            return int(lag)
    return best


def _seed(box: Box, peaks_x: Floats, peaks_y: Floats) -> Seed | None:
    x, y = _fundamental(peaks_x), _fundamental(peaks_y)
    strength = min(peaks_x[x], peaks_y[y])
    if max(x, y) > _MAX_ASPECT * min(x, y):
        both = np.minimum(peaks_x, np.maximum(peaks_y, np.maximum(np.roll(peaks_y, 1), np.roll(peaks_y, -1))))
        if both.max() < _MIN_STRENGTH:
            return None
        x = y = _fundamental(both)
        strength = both[x]
    periods = min(box.width / x, box.height / y, 10)
    return Seed(box, (x, y), float(strength * periods**0.25))
