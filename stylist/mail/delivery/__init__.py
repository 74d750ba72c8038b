"""Taking planned deliveries to a mail server, and recording what became of each."""
