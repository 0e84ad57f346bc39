"""Screenshots of real games, as taken and in the forms that they reach us in."""

from random import Random

import numpy as np
import pytest

from benchmarks.vision import FORMS, Tally, real_scenes
from sweepwise_autoplay.vision import HiddenBoard, State, find_board
from tests.support import shared_path

GAMES = sorted(path.name for path in shared_path("screens").iterdir())


@pytest.mark.parametrize("game", GAMES)
def test_screenshots_are_read_exactly(game):
    for scene in real_scenes(game):
        if not scene.rows:
            with pytest.raises(HiddenBoard):
                find_board(np.asarray(scene.image))
            continue
        reading = find_board(np.asarray(scene.image))
        assert reading.rows == scene.rows, scene.description
        assert reading.mines == scene.mines, scene.description
        assert np.abs(np.subtract(reading.grid.box, scene.board)).max() <= min(reading.grid.pitch) / 4


@pytest.mark.parametrize(
    "form", ["scaled 1.25x", "JPEG 70", "among other windows", "cropped to the board", "half hidden"]
)
def test_other_forms_of_a_game_in_progress(form):
    tally = Tally()
    for game in Random(form).sample(GAMES, 3):
        tally.add(FORMS[form](list(real_scenes(game))[1]))
    assert (tally.found, tally.refused) == (tally.boards, tally.hidden)
    assert tally.wrong_cells <= tally.cells / 1000
    assert tally.wrong_counts == 0


def test_states():
    scenes = list(real_scenes("sgt-mines"))
    states = [find_board(np.asarray(scenes[index].image)).state for index in (0, 1, 4, 5)]
    assert states == [State.FRESH, State.PLAYING, State.LOST, State.WON]


@pytest.mark.parametrize("form", ["scaled 0.9x", "JPEG 70"])
def test_a_skin_of_pictures_stands_scaling_and_compression(form):
    scene = next(scene for scene in real_scenes("kmines") if scene.description == "kmines/012")
    assert find_board(np.asarray(FORMS[form](scene).image)).rows == scene.rows
