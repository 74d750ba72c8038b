"""Pages on which staff teach labels."""
