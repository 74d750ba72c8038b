"""A photo becomes attributes: from prompts at first, and then from the shop's own labels too."""
