"""The outfit pages, for shoppers and for staff."""
