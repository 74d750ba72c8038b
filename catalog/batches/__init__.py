"""The path of a batch: unpack, read, stage for review, publish."""
