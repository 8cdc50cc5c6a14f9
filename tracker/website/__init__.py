"""Puts the pages of the gap and of each feature together into one site."""
