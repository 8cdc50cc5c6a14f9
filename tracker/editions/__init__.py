"""Freezes the headline figures as editions, and lets the site cite them."""
