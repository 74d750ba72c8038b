"""The classifier behind labels. Arrays and text go in, and no module here imports Django."""
