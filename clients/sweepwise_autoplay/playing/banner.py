"""A message that the game paints inside its own window, as those in a browser do."""

from sweepwise_autoplay.desktop.controls import Controls
from sweepwise_autoplay.desktop.screen import Point, Shot
from sweepwise_autoplay.playing.buttons import DISMISS_WORDS, NEW_GAME_WORDS, find_labels
from sweepwise_autoplay.playing.view import BoardView

WON_WORDS = ("you win", "you won", "congratulations", "victory")
LOST_WORDS = ("you lose", "you lost", "game over")
_WORDS = (*WON_WORDS, *LOST_WORDS, *DISMISS_WORDS, *NEW_GAME_WORDS)


class Banner:
    """Only words that were not there when the game began count, since a page may explain how "you win"."""

    def __init__(self, view: BoardView, controls: Controls) -> None:
        self._view = view
        self._controls = controls
        self._before: Shot | None = None

    def remember_window(self) -> None:
        self._before = self._view.window_shot()

    def words(self) -> dict[str, Point]:
        now = self._view.window_shot()
        found = find_labels(now, _WORDS) if now else {}
        old = find_labels(self._before, _WORDS) if found and self._before else {}
        return {word: place for word, place in found.items() if word not in old}

    def dismiss(self, words: dict[str, Point]) -> bool:
        """Returns whether it tried. One that offers a new game is left for the restart."""
        window = self._view.window.id
        if words.keys() & NEW_GAME_WORDS:
            return False
        if button := next((words[word] for word in DISMISS_WORDS if word in words), None):
            return self._controls.click_button(window, button)
        return bool(words) and self._controls.press(window, "escape")
