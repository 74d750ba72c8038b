"""A shop's existing customers and their orders, brought in from its own exports."""
