"""The play loop: look, solve, click, and start the next game."""
