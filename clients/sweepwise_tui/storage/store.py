"""The player's files, in the folders that the platform sets for them."""

from collections import deque
from pathlib import Path

import platformdirs

from sweepwise_tui.storage.history import History
from sweepwise_tui.storage.saves import Saves
from sweepwise_tui.storage.settings import SettingsFile


class Store:
    def __init__(self) -> None:
        self.folder = platformdirs.user_data_path("sweepwise", appauthor=False)
        config = platformdirs.user_config_path("sweepwise", appauthor=False)
        self._warnings: deque[str] = deque()
        self.settings = SettingsFile(config / "settings.sqlite3", self._warnings.append)
        self.history = History(self.folder / "history.sqlite3", self._warnings.append)
        self.saves = Saves(self.folder / "games", self._warnings.append)

    def take_warnings(self) -> str:
        """What has gone wrong with the files since the last call."""
        return " ".join(dict.fromkeys(self._warnings.popleft() for _ in range(len(self._warnings))))

    def keep(self, name: str, content: bytes) -> Path | None:
        """Writes a file for the player to take away."""
        path = self.folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        except OSError as error:
            self._warnings.append(f"Cannot write {path}: {error.strerror}.")
            return None
        return path
