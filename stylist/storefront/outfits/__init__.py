"""The outfit pages."""
