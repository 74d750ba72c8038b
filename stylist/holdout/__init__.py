"""The test that holds a random share of subscribers out of suggestions by mail."""
