"""Mailings, the delivery ledger and sending."""
