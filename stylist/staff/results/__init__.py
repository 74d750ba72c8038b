"""The results pages: the overview, what each mailing brought, and the hold-out test."""
