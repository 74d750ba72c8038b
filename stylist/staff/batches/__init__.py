"""The pages for uploads, their review, the vocabulary and the stock feed."""
