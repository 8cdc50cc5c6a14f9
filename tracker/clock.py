"""Checks this machine's clock against the `Date` of the sources' replies."""

from datetime import UTC, date, datetime, timedelta

MOST_AHEAD = timedelta(days=365)


def is_far_ahead(newest_reply: date | None) -> bool:
    return bool(newest_reply and datetime.now(UTC).date() - newest_reply > MOST_AHEAD)


def today(newest_reply: date | None) -> date:
    """The day to store: by the clock, unless that is far ahead."""
    return newest_reply if newest_reply and is_far_ahead(newest_reply) else datetime.now(UTC).date()
