"""Tells the operator what happened: news to a chat webhook, and each outcome to a heartbeat."""
