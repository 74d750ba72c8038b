"""Running a shop: its processes, its health and its backups."""
