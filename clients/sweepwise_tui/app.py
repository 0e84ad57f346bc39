"""Ties the screens to the daemon's link and the player's files."""

import asyncio
import signal
from contextlib import suppress
from typing import ClassVar

from textual.app import App
from textual.binding import Binding, BindingType

from sweepwise_tui.context import Context
from sweepwise_tui.model.table import Table
from sweepwise_tui.opening import Opening
from sweepwise_tui.screens.board_screen import BoardScreen
from sweepwise_tui.screens.help import HelpScreen
from sweepwise_tui.screens.history import HistoryScreen
from sweepwise_tui.screens.options import OptionsScreen
from sweepwise_tui.screens.play import PlayScreen
from sweepwise_tui.storage.settings import Theme


class SweepwiseApp(App[None]):
    TITLE = "Sweepwise"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self, context: Context, opening: Opening) -> None:
        # The skin gives every colour itself, so Textual should convert none.
        super().__init__(ansi_color=True)
        self.context = context
        self._opening = opening
        self.table = Table(opening.match, context.store, context.link)
        self.table.notice = opening.notice
        self.play_screen = PlayScreen(context, self.table)
        context.link.changed = self._redraw

    def get_default_screen(self) -> PlayScreen:
        return self.play_screen

    def on_mount(self) -> None:
        with suppress(NotImplementedError):  # On Windows.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit)
        if self._opening.resumed:
            self.table.resume()
        if self._opening.review:
            self.play_screen.action_review(from_start=True)
        # The board comes first: the daemon's start would compete with it for the processor.
        self.call_after_refresh(self.run_worker, self.context.link.run)
        self.call_after_refresh(self.table.shuffle_ahead)

    def _redraw(self) -> None:
        if self.screen_stack and isinstance(self.screen, BoardScreen):
            self.screen.changed()

    def action_help(self) -> None:
        self.push_screen(HelpScreen(self.context))

    def action_history(self) -> None:
        self.push_screen(HistoryScreen(self.context))

    def action_options(self) -> None:
        self.push_screen(OptionsScreen(self.context, self.play_screen.begin))

    def action_switch_theme(self) -> None:
        theme = Theme.LIGHT if self.context.settings.theme == Theme.DARK else Theme.DARK
        self.context.store.settings.change(theme=theme)
        self._redraw()
