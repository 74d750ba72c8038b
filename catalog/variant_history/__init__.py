"""Our own record of prices and stock, which says what is really reduced and what is back."""
