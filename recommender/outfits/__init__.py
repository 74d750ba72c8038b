"""Whole outfits: what goes together, learned from looks, and composed for one shopper."""
