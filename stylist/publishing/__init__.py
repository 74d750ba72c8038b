"""Publishing a batch and then mailing it, by hand or from the stock feed."""
