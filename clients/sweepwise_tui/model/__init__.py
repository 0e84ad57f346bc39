"""The game and its assistance. Nothing here knows of widgets."""
