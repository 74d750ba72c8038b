"""A newcomer's pages: who they are, their sizes, the sheet and their picks, with no account."""
