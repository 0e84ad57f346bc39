"""What every screen needs: the player's files, the daemon, and the look."""

from dataclasses import dataclass

from sweepwise_tui.model.link import Link
from sweepwise_tui.storage.settings import Settings
from sweepwise_tui.storage.store import Store
from sweepwise_tui.view.skin import Skin, skin_for


@dataclass(frozen=True, slots=True)
class Context:
    store: Store
    link: Link
    coloured: bool = True
    unicode: bool = True
    """Whether the terminal's encoding has the symbols."""

    @property
    def settings(self) -> Settings:
        return self.store.settings.current

    @property
    def skin(self) -> Skin:
        return skin_for(self.settings.theme, self.settings.ascii or not self.unicode, self.coloured)
