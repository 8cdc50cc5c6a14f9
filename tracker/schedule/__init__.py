"""Runs updates unattended: cron expressions, the crontab line, and the service."""
