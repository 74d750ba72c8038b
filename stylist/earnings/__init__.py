"""What each mailing brought: clicks, orders and unsubscribes."""
