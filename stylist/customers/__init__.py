"""The shop's customers, their consent to mail and their orders."""
