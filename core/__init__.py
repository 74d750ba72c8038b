"""What knows nothing of clothes: jobs, progress, version caches, bulk SQL and tables."""
