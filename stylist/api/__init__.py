"""The JSON API, and what the embed needs of the shop: its origins and its customers."""
