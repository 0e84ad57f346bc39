"""Turns the model into lines of styled text."""
