"""The autoplayer: reads any Minesweeper from the screen and plays it with the mouse."""
