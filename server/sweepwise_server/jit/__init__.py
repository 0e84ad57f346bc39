"""How kernels are compiled, cached and given memory. Nothing here knows Minesweeper."""
