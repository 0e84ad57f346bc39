"""Generates skins and counters, and trains the two small networks that read them."""
