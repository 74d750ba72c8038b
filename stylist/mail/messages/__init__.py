"""Writing one message: its words, its links and its headers."""
