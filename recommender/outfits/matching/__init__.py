"""The compatibility model and its binary codes. No Django."""
