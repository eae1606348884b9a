"""The exact search for the best round."""
