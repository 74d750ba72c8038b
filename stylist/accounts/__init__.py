"""Logins by email, signing up, and a shopper's right to take or erase their data."""
