"""Every page that shoppers see."""
