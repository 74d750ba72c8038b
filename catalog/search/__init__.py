"""Finding garments by words, by photo, or by likeness to another garment."""
