"""Reading and writing tables as people save them. No Django here."""
