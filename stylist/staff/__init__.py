"""The pages where staff upload, review, publish and see results."""
