"""Strategies from outside packages. Each runs in a child process that can be killed."""

from sweepwise_server.plugins.advice import analyze_with_plugin
from sweepwise_server.plugins.games import play_games_with_plugin, record_game_with_plugin
from sweepwise_server.plugins.pool import close_plugins
from sweepwise_server.plugins.registry import installed_strategies

__all__ = [
    "analyze_with_plugin",
    "close_plugins",
    "installed_strategies",
    "play_games_with_plugin",
    "record_game_with_plugin",
]
