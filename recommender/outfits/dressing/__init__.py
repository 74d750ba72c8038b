"""Composing outfits on arrays: the rules of dress, prompts and the search. No Django."""
