"""The one HTTP client: mirror, redirects, size limits and a deadline."""

import asyncio
import hashlib
import re
import ssl
import zlib
from base64 import b64encode
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from typing import NamedTuple, Self

import httpx

from tracker import __version__
from tracker.errors import SourceError, UnreachableError, UsageError
from tracker.settings import Settings
from tracker.sources.base import MEGABYTE, Download, Remote, Source

USER_AGENT = f"gaptracker/{__version__} (tracks open and closed AI models; python-httpx)"
ONCE_SECONDS = 10
CLOCK_LEEWAY = timedelta(days=1)
MAX_REDIRECTS = 8
MAX_PAGES = 20
PASSING_STATUSES = {408, 425, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524}
LOOPBACK = {"localhost", "127.0.0.1", "::1"}
OWN_HOST = "its server"  # messages reach the site, and an operator's host may be a secret


class PassingError(SourceError):
    """Another attempt may go better."""

    def __init__(self, message: str, asked_seconds: float = 0) -> None:
        super().__init__(message)
        self.asked_seconds = asked_seconds


class OutageError(PassingError):
    """The host says that the fault is its own."""


class NoConnectionError(PassingError, UnreachableError):
    pass


class Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes


class Client:
    """Blocking to its callers. It is async inside, as only a cancelled task ends on time."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._mirror = httpx.URL(settings.mirror) if settings.mirror else None
        self._loop = asyncio.Runner()
        self.replied_on: date | None = None  # the day of the newest reply, by its own word
        try:
            self._http = httpx.AsyncClient(
                headers={"User-Agent": USER_AGENT, "Accept-Encoding": "gzip"},
                verify=_certificates(),
                timeout=httpx.Timeout(60, connect=10),
                trust_env=self._mirror is None,  # with a mirror, not even a proxy is contacted
            )
        except (ImportError, ValueError, httpx.InvalidURL):
            raise UsageError(
                "Cannot use the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY. "
                "Give an http:// address, or install httpx[socks] for a SOCKS one."
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.run(self._http.aclose())
        self._loop.close()

    def download(self, source: Source, remote: Remote, etag: str, seconds: float) -> Download:
        """One attempt, or TimeoutError. A download with no pages means that `etag` still holds."""
        return self._loop.run(asyncio.wait_for(self._pages(source, remote, etag), seconds))

    def once(self, source: Source, url: str, max_bytes: int) -> Reply:
        """One short request, whose status is the caller's to judge."""
        seconds = min(ONCE_SECONDS, self._settings.download_seconds)
        host = httpx.URL(url).host
        try:
            request = self._get(source, host, url, "", max_bytes)
            reply, body = self._loop.run(asyncio.wait_for(request, seconds))
        except TimeoutError:
            raise SourceError(f"{host} did not answer within {seconds:g} s") from None
        return Reply(reply.status_code, reply.headers, body)

    def ping(self, url: str) -> bool:
        async def call() -> bool:
            try:
                async with asyncio.timeout(10), self._http.stream("GET", url) as reply:
                    return reply.is_success
            except (httpx.HTTPError, httpx.InvalidURL, TimeoutError):
                return False

        return any(self._loop.run(call()) for _ in range(2))

    def post(self, url: str, content: object) -> None:
        """One attempt, with no mirror and no redirect. Its error never quotes the address."""

        async def call() -> int:
            async with self._http.stream("POST", url, json=content) as reply:
                return reply.status_code

        try:
            status = self._loop.run(asyncio.wait_for(call(), ONCE_SECONDS))
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, TimeoutError):
            raise SourceError("no answer") from None
        if not httpx.codes.is_success(status):
            raise SourceError(f"it answered {status} {httpx.codes.get_reason_phrase(status)}")

    async def _pages(self, source: Source, remote: Remote, etag: str) -> Download:
        pages: list[bytes] = []
        queue = [source.address] if source.address else list(remote.urls)
        host = OWN_HOST if source.address else httpx.URL(queue[0]).host
        while queue:
            if len(pages) == max(MAX_PAGES, len(remote.urls)):
                raise SourceError(f"more than {MAX_PAGES} pages")
            url = queue.pop(0)
            room = remote.max_bytes - sum(map(len, pages))
            reply, body = await self._get(source, host, url, etag, room)
            _check_status(reply, host, conditional=bool(etag))
            day = _day(reply.headers)
            if reply.status_code == 304:
                return Download(remote.name, (), day, etag)
            pages.append(body)
            if link := reply.links.get("next", {}).get("url") or remote.next_page(url, body):
                try:
                    queue.append(str(httpx.URL(url).join(link)))
                except (httpx.InvalidURL, ValueError):
                    raise SourceError("the link to its next page is no address") from None
            etag = ""
        for page, wanted in zip(pages, remote.sha256, strict=False):
            if hashlib.sha256(page).hexdigest() != wanted:
                raise PassingError(f"the {len(page):,} bytes served do not match their SHA-256")
        # One page's tag says nothing about the others.
        tag = reply.headers.get("ETag", "") if len(pages) == 1 else ""
        tag = tag if tag.isascii() else ""
        return Download(remote.name, pages, day, tag, _ahead(reply.headers))

    async def _get(
        self, source: Source, host: str, address: str, etag: str, room: int
    ) -> tuple[httpx.Response, bytes]:
        try:
            url = httpx.URL(address)
            for _ in range(MAX_REDIRECTS):
                headers = {"If-None-Match": etag} if etag else {}
                if source.address:
                    target, credentials = self._route_own(source, url)
                else:
                    target = self._route(url, (host, *source.redirect_hosts))
                    credentials = self._credentials(source) if url.host == host else {}
                headers |= credentials
                async with self._http.stream("GET", target, headers=headers) as reply:
                    said = _moment(reply.headers.get("Date", "")) or datetime.now(UTC)
                    self.replied_on = max(self.replied_on or date.min, said.date())
                    if not reply.has_redirect_location:
                        return reply, await _read(reply, room) if reply.status_code == 200 else b""
                    url = url.join(reply.headers["Location"])
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            where = host
            if self._mirror and error.request.url.netloc == self._mirror.netloc:
                where = f"the mirror at {self._mirror.netloc.decode()}"
            why = "its certificate is not trusted" if "CERTIFICATE" in str(error) else "no network?"
            raise NoConnectionError(f"cannot reach {where} ({why})") from None
        except (httpx.InvalidURL, httpx.LocalProtocolError, UnicodeError):
            # Their messages can quote the key.
            raise SourceError("an address or the API key holds a character it may not") from None
        except httpx.HTTPError as error:
            raise PassingError(f"{host} broke off its reply ({type(error).__name__})") from None
        raise SourceError(f"{host} redirects in a loop")

    def _credentials(self, source: Source) -> dict[str, str]:
        if source.key_header:
            return {source.key_header: self._settings.api_key(source.name)}
        token = source.token_of and self._settings.api_key(source.token_of)
        return {"Authorization": f"Bearer {token}"} if token else {}

    def _route(self, url: httpx.URL, hosts: tuple[str, ...]) -> str:
        if self._mirror and url.port == self._mirror.port:
            names = {url.host, self._mirror.host}
            if len(names) == 1 or names <= LOOPBACK:
                return str(url)
        if url.scheme != "https" or not any(f".{url.host}".endswith(f".{h}") for h in hosts):
            raise SourceError(f"will not follow {hosts[0]} to {url.scheme}://{url.host}")
        mirror = self._settings.mirror
        return f"{mirror}/{url.host}{url.raw_path.decode()}" if mirror else str(url)

    def _route_own(self, source: Source, url: httpx.URL) -> tuple[str, dict[str, str]]:
        """An operator's address may lead anywhere, but its secrets and plain http may not."""
        given, mirror = httpx.URL(source.address), self._settings.mirror
        is_same = (url.scheme, url.netloc) == (given.scheme, given.netloc)
        if url.scheme != "https" and not is_same:
            raise SourceError("it redirects to an address that is not https; give that as url")
        credentials = self._credentials(source) if is_same else {}
        if is_same and given.userinfo:
            pair = b64encode(f"{given.username}:{given.password}".encode()).decode()
            credentials = {"Authorization": f"Basic {pair}"}
        start = f"{mirror}/" if mirror and url.scheme == "https" else f"{url.scheme}://"
        return f"{start}{url.netloc.decode()}{url.raw_path.decode()}", credentials


@cache
def _certificates() -> ssl.SSLContext:
    """One for the clients of all sources, as it is slow to load."""
    return httpx.create_ssl_context()


def _check_status(reply: httpx.Response, host: str, conditional: bool) -> None:
    if reply.status_code == 200 or (reply.status_code == 304 and conditional):
        return
    # The server's own words are left out, since they could echo a key.
    status = reply.status_code
    message = f"{host} answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    if status in PASSING_STATUSES:
        raise (OutageError if status >= 500 else PassingError)(message, _asked_wait(reply.headers))
    raise SourceError(message)


def _asked_wait(headers: httpx.Headers) -> float:
    asked = headers.get("Retry-After", "")
    if seconds := re.fullmatch(r"(\d+)", asked) or re.search(
        r"\br=0;\s*t=(\d+)", headers.get("RateLimit", "")
    ):
        return float(seconds[1])
    until = _moment(asked)
    return max(0, (until - datetime.now(UTC)).total_seconds()) if until else 0


def _day(headers: httpx.Headers) -> date:
    """A day from the future would stay the newest for ever, so it is not believed."""
    said = _moment(headers.get("Date", ""))
    return (said if said and not _ahead(headers) else datetime.now(UTC)).date()


def _ahead(headers: httpx.Headers) -> datetime | None:
    said = _moment(headers.get("Date", ""))
    return said if said and said > datetime.now(UTC) + CLOCK_LEEWAY else None


def _moment(text: str) -> datetime | None:
    try:
        return parsedate_to_datetime(text).replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


async def _read(reply: httpx.Response, room: int) -> bytes:
    too_big = SourceError(f"larger than its limit of {room / MEGABYTE:.0f} MB")
    if int(reply.headers.get("Content-Length", 0)) > room:
        raise too_big
    encoding = reply.headers.get("Content-Encoding", "identity").lower()
    if encoding not in ("identity", "gzip"):
        raise SourceError("compressed in a way that was not asked for")
    # httpx would unpack without a limit, and would pass a gzip stream that is cut short.
    gzip = zlib.decompressobj(zlib.MAX_WBITS | 16) if encoding == "gzip" else None
    chunks, size = [], 0
    with suppress(zlib.error):
        async for chunk in reply.aiter_raw():
            chunks.append(gzip.decompress(chunk, room - size + 1) if gzip else chunk)
            size += len(chunks[-1])
            if max(size, reply.num_bytes_downloaded) > room:
                raise too_big
    if gzip and (gzip.unused_data or not gzip.eof):
        raise PassingError("its gzip stream is cut short or damaged")
    return b"".join(chunks)
