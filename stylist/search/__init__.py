"""Pages and commands that see: search, more like this, own photos and the tag queue."""
