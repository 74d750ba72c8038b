"""What a garment is: the catalogue, its vocabulary, its photos and its importers."""
