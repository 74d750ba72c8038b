"""Sharing garments out among shoppers, so that none goes to more than its stock can bear."""
