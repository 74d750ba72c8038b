"""Files to rows to garment drafts. No Django here."""
