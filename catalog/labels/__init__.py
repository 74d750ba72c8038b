"""Labels that staff teach from a few examples, and the eighteen that come ready."""
