import gzip
import time
from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import pytest
import time_machine

from tests.support.server import KEY, Mirror
from tracker.errors import SourceError, UnreachableError, UsageError
from tracker.ingest.downloads import Downloader
from tracker.ingest.http import Client
from tracker.settings import Settings
from tracker.sources.base import Download, Remote, Source

SOURCE = Source("test", "", "", "", None, None, key_header="x-api-key", redirect_hosts=("b.test",))
FILE, BODY = "a.test/file", b"name,score\n" * 100
GZIP = {"Content-Encoding": "gzip"}


def reply(status, body=b"", headers=(), length=None):
    return lambda handler: handler.send(status, body, headers, length)


@pytest.fixture
def quick_client():
    """These tests are of the real waits."""


@pytest.fixture
def mirror():
    with Mirror({FILE: BODY, "cdn.b.test/file": b"moved"}, date(2026, 9, 1)) as server:
        yield server


@pytest.fixture
def waits(monkeypatch):
    """The waits between attempts, which move the clock on and take no time."""
    noted, monotonic = [], time.monotonic
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=noted.append))
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + sum(noted))
    return noted


@pytest.fixture
def get(mirror, tmp_path, waits):
    def download(fault=None, etag="", seconds=600, source=SOURCE, **changes):
        mirror.faults[FILE] = fault
        settings = Settings(
            home=tmp_path,
            mirror=mirror.url,
            download_seconds=seconds,
            sources={"test": {"api_key": KEY}},
        )
        remote = replace(Remote("file", [f"https://{FILE}"]), **changes)
        downloader = Downloader(settings, source)
        with downloader.client:
            return downloader.download(remote, etag)

    return download


def test_passing_faults_are_retried_with_growing_waits(get, waits):
    download = get([503, "cut", "drop"])
    assert (download.body, download.day, waits) == (BODY, date(2026, 9, 1), [0.5, 1, 2])


@pytest.mark.parametrize("fault", [500, reply(503, headers={"Retry-After": "2"})])
def test_an_outage_is_waited_out_for_over_a_minute(get, waits, fault):
    assert get([fault] * 9).body == BODY
    assert 75 < sum(waits) < 85


@pytest.mark.parametrize("seconds", [2, 10, 60])
def test_the_last_attempt_in_an_outage_comes_shortly_before_the_deadline(get, waits, seconds):
    with pytest.raises(SourceError, match="answered 502"):
        get(502, seconds=seconds)
    assert seconds / 2 < sum(waits) < seconds


@pytest.mark.parametrize(
    ("status", "attempts"), [(500, 10), (429, 4), (401, 1), (403, 1), (404, 1), (206, 1), (304, 1)]
)
def test_only_a_passing_status_is_tried_again_and_always_under_our_own_name(
    get, mirror, status, attempts
):
    with pytest.raises(SourceError, match=f"a.test answered {status}"):
        get(status)
    agents = [headers["User-Agent"].partition("/")[0] for _, _, headers in mirror.requests]
    assert agents == ["gaptracker"] * attempts


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "300"}, 300),
        ({"Retry-After": "Tue, 01 Sep 2026 12:01:30 GMT"}, 90),
        ({"RateLimit": '"resolvers";r=0;t=42'}, 42),
    ],
)
@time_machine.travel("2026-09-01 12:00 +00:00", tick=False)
def test_it_waits_as_the_host_asks(get, waits, headers, seconds):
    assert get([reply(429, headers=headers)]).body == BODY
    assert waits == [seconds]


@pytest.mark.parametrize(("asked", "deadline"), [(301, 600), (100, 60)])
def test_a_wait_past_the_cap_or_the_deadline_ends_the_attempt(get, waits, asked, deadline):
    with pytest.raises(UnreachableError, match=f"asks for a {asked} s wait"):
        get(reply(429, headers={"Retry-After": asked}), seconds=deadline)
    assert waits == []


def test_the_deadline_covers_the_retries_too(get):
    with pytest.raises(SourceError, match=r"answered 500.*not done within 0\.8 s"):
        get([500, "drip"], seconds=0.8)


def test_a_tag_is_kept_and_sent_back(get, mirror):
    tag = get(reply(200, BODY, {"ETag": '"v1"'})).etag
    assert get(reply(304), tag).pages == ()
    assert [headers["If-None-Match"] for _, _, headers in mirror.requests] == [None, '"v1"']


def test_gzip_is_unpacked_and_its_limit_is_on_what_comes_out(get):
    assert get(reply(200, gzip.compress(BODY), GZIP), max_bytes=len(BODY)).body == BODY
    with pytest.raises(SourceError, match="larger than its limit"):
        get(reply(200, gzip.compress(BODY), GZIP), max_bytes=len(BODY) - 1)


@pytest.mark.parametrize(
    ("fault", "why"),
    [
        (reply(200, length=10**12), "larger than its limit of 1 MB"),
        ("endless", "larger than its limit of 1 MB"),
        (reply(200, gzip.compress(BODY)[:-9], GZIP), "gzip stream is cut short"),
        (reply(200, BODY, GZIP), "cut short or damaged"),
        (reply(200, BODY, {"Content-Encoding": "br"}), "not asked for"),
        (reply(302, headers={"Location": "/file"}), "redirects in a loop"),
        (reply(302, headers={"Location": "https://notb.test/"}), "will not follow"),
        (reply(302, headers={"Location": "http://a.test/"}), "will not follow"),
        (reply(200, headers={"Link": '<https://c.test/>; rel="next"'}), "will not follow"),
        (reply(200, headers={"Link": '<https://a.test:x/>; rel="next"'}), "is no address"),
        (reply(200, headers={"Link": '</file>; rel="next"'}), "more than 20 pages"),
    ],
)
def test_a_bad_reply_is_named(get, fault, why):
    with pytest.raises(SourceError, match=why):
        get(fault, max_bytes=1_000_000)


def test_the_key_does_not_follow_a_redirect_to_another_host(get, mirror):
    assert get(reply(302, headers={"Location": "https://cdn.b.test/file"})).body == b"moved"
    assert [headers["x-api-key"] for _, _, headers in mirror.requests] == [KEY, None]


@pytest.mark.parametrize(("owner", "header"), [("test", f"Bearer {KEY}"), ("keyless", None)])
def test_an_optional_token_goes_to_the_sources_own_host_alone(get, mirror, owner, header):
    source = replace(SOURCE, key_header="", token_of=owner)
    get(reply(302, headers={"Location": "https://cdn.b.test/file"}), source=source)
    assert [headers["Authorization"] for _, _, headers in mirror.requests] == [header, None]


def test_a_single_request_gives_any_status_and_is_not_repeated(mirror, tmp_path):
    mirror.faults[FILE] = [429, "stall"]
    with Client(Settings(home=tmp_path, mirror=mirror.url, download_seconds=0.5)) as client:
        assert client.once(SOURCE, f"https://{FILE}", len(BODY)).status == 429
        with pytest.raises(SourceError, match="did not answer within"):
            client.once(SOURCE, f"https://{FILE}", len(BODY))
        assert client.once(SOURCE, f"https://{FILE}", len(BODY)).body == BODY


def test_with_a_mirror_no_other_server_is_contacted(get, mirror, monkeypatch):
    with Mirror({"file": BODY}, mirror.day) as other:
        monkeypatch.setenv("HTTP_PROXY", other.url)
        with pytest.raises(SourceError, match="will not follow"):
            get(reply(302, headers={"Location": f"{other.url}/file"}))
        assert other.requests == []


def test_linked_pages_are_joined_and_share_one_limit_and_no_tag(get, mirror):
    mirror.files["a.test/more"] = b"rest"
    first = reply(200, BODY, {"Link": '<https://a.test/more?cursor=2>; rel="next"', "ETag": '"1"'})
    download = get(first)
    assert (download.pages, download.etag) == ([BODY, b"rest"], "")
    with pytest.raises(SourceError, match="larger than its limit"):
        get(first, max_bytes=len(BODY) + 3)


def test_a_proxy_setting_that_cannot_be_used_is_named(tmp_path, monkeypatch, mirror):
    monkeypatch.setenv("https_proxy", mirror.url.replace("http", "ftp"))
    with pytest.raises(UsageError, match="HTTPS_PROXY"):
        Client(Settings(home=tmp_path))


def test_a_download_is_never_spelled_out():
    assert len(repr(Download("file", [BODY], date(2026, 9, 1)))) < len(BODY) / 10
