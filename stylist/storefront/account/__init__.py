"""Signing up and in, and a shopper's own data."""
