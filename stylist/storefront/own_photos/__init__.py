"""Shoppers' photos of clothes that they own."""
