"""Connecting the store, and seeing how it is doing."""
