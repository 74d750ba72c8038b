"""The shop's Shopify or WooCommerce store, kept in step by one sync."""
