"""The pages where staff upload customers and orders."""
