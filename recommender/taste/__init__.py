"""Per-shopper naive Bayes on arrays. Nothing here imports Django."""
