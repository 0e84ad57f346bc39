"""Settings, history and saved games: two copies at once, and files that are damaged or too new."""

import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from sweepwise import Action, Cell, FirstClick, Level, Move, Position, deal
from sweepwise_tui.model.fast_forward import Reach
from sweepwise_tui.model.match import Assist, Match
from sweepwise_tui.opening import open_game
from sweepwise_tui.storage.history import Result
from sweepwise_tui.storage.settings import Settings, Theme
from sweepwise_tui.storage.store import Store
from tests.support import ROOT
from tests.tui.driving import seeded

WIN = Result("one", 1_800_000_000.0, "beginner", "zero", False, 7, True, 20.0, 15, 15, 20, "")
FILES = ["config/sweepwise/settings.sqlite3", "data/sweepwise/history.sqlite3", "data/sweepwise/games/*3"]


def begun(level="beginner", seed=1):
    match = seeded(level, seed)
    match.play(Move(Action.FLAG, Cell(0, 0)))
    match.timeline.lay(deal(match.setup.level, FirstClick.ZERO, Cell(4, 4), seed))
    match.play(Move(Action.OPEN, Cell(4, 4)))
    return match


def keep(store, match):
    store.saves.save(match)
    store.saves.release()
    return match


def resume(store):
    return store.saves.resume(lambda match: True)


def fill(store):
    store.settings.change(theme=Theme.LIGHT, auto_forward=Reach.FLAG, level="20x10x30")
    store.history.add(WIN)
    return keep(store, begun())


def use_everything():
    store = Store()
    resume(store)
    store.saves.release()
    store.history.standings(False)
    store.history.recent(False, 9)
    store.history.add(replace(WIN, id="two"))
    store.settings.change(fair=True)
    return store


def test_a_saved_game_comes_back_whole(store):
    match = begun()
    for cell in (Cell(8, 8), Cell(0, 8)):
        match.play(Move(Action.FLAG, cell))
        store.saves.save(match)
    match.undo()
    store.saves.save(match)
    match.play(Move(Action.FLAG, Cell(8, 0)), new_turn=False)
    keep(store, match)
    back = resume(store)
    assert (back.id, back.setup, back.position) == (match.id, match.setup, match.position)
    assert (back.turns, back.timeline.moves, back.assists) == (
        match.turns,
        match.timeline.moves,
        {Assist.UNDO},
    )
    assert (back.timeline.game.layout == match.timeline.game.layout).all()


def test_a_study_without_mines_is_saved_too(store):
    match = Match.from_position(Position.from_rows(["HH", "11"], 1))
    match.play(Move(Action.FLAG, Cell(0, 0)))
    keep(store, match)
    assert resume(store).position.rows == ["FH", "11"]


def test_only_a_game_of_the_kind_asked_for_is_resumed(store):
    saved = keep(store, begun("intermediate"))
    assert not open_game(store, {"level": Level.parse("expert")}, resume=True).resumed
    assert not open_game(store, {}, resume=False).resumed
    assert open_game(store, {"level": Level.parse("intermediate")}, resume=True).match.id == saved.id


def test_two_copies_never_take_the_same_game(store):
    first, other = keep(store, begun(seed=1)), Store()
    assert resume(store).id == first.id
    assert resume(other) is None
    second = keep(other, begun(seed=2))
    store.saves.release()
    assert {resume(store).id, resume(other).id} == {first.id, second.id}
    other.saves.release()
    assert not store.take_warnings() + other.take_warnings()


def test_two_copies_keep_each_others_settings_and_results(store):
    other = Store()
    store.settings.change(theme=Theme.LIGHT)
    other.settings.change(speed=25)
    assert Store().settings.current == Settings(theme=Theme.LIGHT, speed=25)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: (store, other)[n % 2].history.add(replace(WIN, id=str(n))), range(24)))
    assert len(store.history.recent(False, 99)) == 24


def test_best_times_keep_assisted_and_lost_games_apart(store):
    history = store.history
    assert history.add(WIN)
    assert not history.add(replace(WIN, id="slower", seconds=30.0))
    assert not history.add(replace(WIN, id="lost", seconds=1.0, won=False))
    assert not history.add(replace(WIN, id="lost", seconds=2.0, assists="undo"))
    assert history.add(replace(WIN, id="faster", seconds=10.0))
    assert history.add(replace(WIN, id="other kind", seconds=50.0, no_guess=True))
    usual, no_guess = history.standings(assisted=False)
    assert (usual.games, usual.wins, usual.best.id, no_guess.best.seconds) == (4, 3, "faster", 50)
    assert (usual.best.bbbv_per_second, usual.best.efficiency) == (1.5, 0.75)
    assert [result.assists for result in history.recent(True, 9)] == ["undo"]


@pytest.mark.parametrize("pattern", FILES)
@pytest.mark.parametrize("damage", [lambda data: b"not a database" * 99, lambda data: data[:1500]])
def test_a_damaged_file_is_set_aside_as_it_is(store, home, pattern, damage):
    fill(store)
    (path,) = home.glob(pattern)
    path.write_bytes(damaged := damage(path.read_bytes()))
    after = use_everything()
    (aside,) = path.parent.glob("*.damaged-*")
    assert aside.read_bytes() == damaged
    assert str(aside) in after.take_warnings()
    assert Store().settings.current.fair
    assert "two" in [result.id for result in after.history.recent(False, 9)]


@pytest.mark.parametrize("suffix", ["", "-wal"])
def test_damage_after_a_crash_is_not_written_over(store, home, suffix):
    match = begun()
    store.saves.save(match)
    folder = home / "data/sweepwise/games"
    for part in ("", "-wal"):
        shutil.copy(folder / f"{match.id}.sqlite3{part}", folder / f"crashed.sqlite3{part}")
    store.saves.discard()
    (folder / f"crashed.sqlite3{suffix}").write_bytes(b"garbage")
    assert resume(store) is None
    assert b"garbage" in [path.read_bytes() for path in folder.glob("*.damaged-*")]


@pytest.mark.parametrize("pattern", FILES)
def test_flipped_bytes_never_stop_the_game(store, home, pattern):
    fill(store)
    (path,) = home.glob(pattern)
    whole, chance = path.read_bytes(), random.Random(4)
    used = [index for index, byte in enumerate(whole) if byte]
    for _ in range(25):
        data = bytearray(whole)
        for index in chance.sample(used, 2):
            data[index] = chance.randrange(256)
        path.write_bytes(data)
        assert use_everything().settings.current.fair
    assert list(path.parent.glob("*.damaged-*"))


@pytest.mark.parametrize("pattern", FILES)
def test_a_newer_file_is_left_untouched(store, home, pattern):
    fill(store)
    (path,) = home.glob(pattern)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 2")
    newer = path.read_bytes()
    assert "a newer Sweepwise wrote it" in use_everything().take_warnings()
    assert path.read_bytes() == newer


def test_a_folder_that_cannot_be_written_costs_one_warning(store, home):
    (home / "data").write_text("a file in the folder's place")
    match = begun()
    store.saves.save(match)
    assert "cannot be saved" in store.take_warnings()
    store.saves.save(match)
    assert not store.take_warnings()


def test_the_files_of_version_1_still_open(home):
    stored = ROOT / "tests/fixtures/stored"
    for name, pattern in zip(("settings", "history", "saved_game"), FILES, strict=True):
        target = home / pattern.replace("*3", "old.sqlite3")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(stored / f"{name}_v1.sqlite3", target)
    store = Store()
    assert store.settings.current == Settings(level="20x10x30", auto_forward=Reach.FLAG, theme=Theme.LIGHT)
    assert store.history.recent(False, 9) == [WIN]
    assert resume(store).position == begun().position
    store.saves.release()
