"""The site: accounts, pages, mail, and the steps that join the catalogue to the recommender."""
