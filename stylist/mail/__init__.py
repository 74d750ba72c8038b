"""Consent, mailings, the delivery ledger and sending."""
