"""The staff results page: who signs up, what is mailed, and what is liked and bought."""
