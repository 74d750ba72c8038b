"""The pages where staff watch, preview and start mailings."""
