"""The pages where staff import and look up customers, and send one an edit."""
