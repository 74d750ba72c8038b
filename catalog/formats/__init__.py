"""Shop systems' exports and other tables, read into garment drafts. No Django here."""
