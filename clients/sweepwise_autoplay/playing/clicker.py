"""Plays a batch of moves, sees each of them take effect, and repeats those that do not."""

import time
from collections.abc import Sequence

from sweepwise_autoplay.desktop.controls import Button, Controls
from sweepwise_autoplay.desktop.errors import Stopped
from sweepwise_autoplay.playing.moves import Action, Move
from sweepwise_autoplay.playing.pace import Pace
from sweepwise_autoplay.playing.patience import TROUBLE_LIMIT, Lookout
from sweepwise_autoplay.playing.view import BoardView
from sweepwise_autoplay.vision.reading import Reading, State

_TRIES = 8
"""Rounds with no effect before giving up: enough for the pace to reach its slowest."""
_TRIES_BEFORE_FRESH_LOOK = 2
_DOUBLE_CLICK = 0.55
_TOGGLE_PATIENCE = 1.0
"""A right click that was only late would be undone by its repeat."""


class Ignored(Stopped):
    """The game takes no more clicks."""


class Clicker:
    def __init__(self, view: BoardView, controls: Controls, lookout: Lookout) -> None:
        self.clicks = 0
        self._view = view
        self._controls = controls
        self._lookout = lookout
        self._pace = Pace()
        self._chord_buttons = [Button.LEFT, Button.MIDDLE]
        self._chord_works = False
        self._last_move: Move | None = None
        self._last_click_at = 0.0

    @property
    def can_chord(self) -> bool:
        return bool(self._chord_buttons)

    def play(self, moves: Sequence[Move], reading: Reading) -> Reading:
        """Returns the board after all of the moves, or as soon as the game is over or another has begun."""
        fruitless, progress_at = 0, time.monotonic()
        while todo := [move for move in moves if not move.is_done(reading.labels)]:
            before, place = reading, self._view.area
            sent, reading = self.try_once(todo, before)
            if _is_over(before, reading):
                break
            missed = [move for move in sent if not move.is_done(reading.labels)]
            if (reading.labels != before.labels).any():
                fruitless, progress_at = 0, time.monotonic()
            elif sent:
                fruitless += 1
            if sent and sent[0].action is not Action.CHORD and self._view.area == place:
                self._pace.clicked([_shows(move, before, reading) for move in sent])
            if sent and not missed:
                self._chord_works |= sent[0].action is Action.CHORD
                continue
            self._lookout.check_dialogs()
            if not sent:
                self._outwait_obstacle(progress_at)
            elif sent[0].action is Action.CHORD:
                self._doubt_chord_button(none_worked=missed == sent)
                break
            elif fruitless >= _TRIES:
                raise Ignored(f"the game ignores clicks on {missed[0].cell}: it may be paused, or over")
            elif fruitless == _TRIES_BEFORE_FRESH_LOOK:
                # The click may have worked, and a look learnt in mid-repaint hides that.
                self._lookout.step_aside()
                self._view.search_window()
                reading = self._lookout.wait()
                if _is_over(before, reading):
                    break
        return reading

    def try_once(self, moves: Sequence[Move], before: Reading) -> tuple[list[Move], Reading]:
        """Returns the moves that were clicked, and the board once they show or seem not to."""
        if moves[0] == self._last_move:
            # A quick repeat would be a double click, which means something else.
            self._controls.pause(max(self._last_click_at + _DOUBLE_CLICK - time.monotonic(), 0))
        sent = [move for move in moves if self._click(move)]
        start = time.monotonic()

        def answered(reading: Reading) -> bool:
            return _is_over(before, reading) or all(_shows(move, before, reading) for move in sent)

        toggles = moves[0].action in (Action.FLAG, Action.UNFLAG)
        reading = self._lookout.wait(answered, max(self._pace.patience, _TOGGLE_PATIENCE * toggles))
        if sent and answered(reading):
            self._pace.repainted(time.monotonic() - start)
        return sent, reading

    def _click(self, move: Move) -> bool:
        """Skips a cell that has changed since the look: an earlier click opened it, or something hides it."""
        stopwatch = self._view.stopwatch
        with stopwatch.timing("input"):
            point = self._view.aim(move.cell)
            if point is None:
                return False
            if not self.clicks:
                stopwatch.restart()
            if not self._controls.click(self._view.window.id, point, self._button(move), self._pace.hold):
                return False
            self.clicks += 1
            self._last_move, self._last_click_at = move, time.monotonic()
            if self._pace.hold:
                time.sleep(self._pace.hold)
        stopwatch.mark()
        return True

    def _button(self, move: Move) -> Button:
        if move.action is Action.CHORD:
            return self._chord_buttons[0]
        return Button.LEFT if move.action is Action.OPEN else Button.RIGHT

    def _doubt_chord_button(self, none_worked: bool) -> None:
        if none_worked and not self._chord_works:
            del self._chord_buttons[0]

    def _outwait_obstacle(self, since: float) -> None:
        if time.monotonic() - since > TROUBLE_LIMIT:
            covered = self._view.is_covered()
            raise Stopped(
                "the board is covered by another window" if covered else "the board does not hold still"
            )
        self._lookout.step_aside()
        self._controls.pause(0.02)


def _label(reading: Reading, move: Move) -> int:
    return int(reading.labels[move.cell.y, move.cell.x])


def _shows(move: Move, before: Reading, now: Reading) -> bool:
    """A click can also take a cell halfway, as from a question mark to a plain cover."""
    return move.is_done(now.labels) or _label(before, move) != _label(now, move)


def _is_over(before: Reading, now: Reading) -> bool:
    if now.labels.shape != before.labels.shape:
        return True
    return now.state is not before.state and now.state is not State.PLAYING
