"""Turns the value types into protocol messages and back, for the clients and the daemon alike."""
