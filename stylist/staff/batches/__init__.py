"""Uploading, reviewing and publishing garments; the vocabulary; the stock feed."""
