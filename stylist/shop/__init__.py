"""The shop's own details, which every page and email carries."""
