"""Reading files of customers, orders and ratings into records."""
