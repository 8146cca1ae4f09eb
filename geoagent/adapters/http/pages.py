"""Pages on other people's sites. Every hop of a redirect is guarded, paced and held to its site's robots.txt."""

from dataclasses import dataclass

from protego import Protego

from geoagent.adapters.http import transport
from geoagent.adapters.http.addresses import Guard
from geoagent.adapters.http.client import DAY_S, Client, HttpReply, Service
from geoagent.adapters.http.hosts import Limit
from geoagent.adapters.http.transport import MAX_REDIRECTS, MEGABYTE, HttpRequest, TransportError
from geoagent.domain.errors import ServiceError

ROBOT_NAME = "geoagent"
MAX_PAGE_BYTES = 10 * MEGABYTE
SITE_INTERVAL_S = 0.5
SITE_AT_ONCE = 2
_MAX_CRAWL_DELAY_S = 3600.0
_ROBOTS_BYTES_READ = MEGABYTE // 2
_KEEP_PAGE_S = DAY_S / 4
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_CLIENT_ERRORS = frozenset(range(400, 500)) - {429}  # about one URL, so the rest of the site is still asked


class DisallowedError(ServiceError):
    """The site's robots.txt keeps us from the page."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Page:
    url: str  # after redirects
    media_type: str
    body: bytes


def fetch_page(client: Client, url: str) -> Page:
    name = transport.shown(url)
    try:
        for _ in range(MAX_REDIRECTS + 1):
            url = transport.parse(url)._replace(auth=None, fragment=None).url
            reply = _get_if_allowed(client, name, url)
            if not (target := transport.redirected(url, reply.status, reply.location)):
                return Page(url=url, media_type=reply.media_type, body=reply.body)
            url = target
    except TransportError as error:
        raise ServiceError(name, str(error)) from None
    raise ServiceError(name, f"redirects more than {MAX_REDIRECTS} times")


def _get_if_allowed(client: Client, name: str, url: str) -> HttpReply:
    robots = _robots(client, name, url)
    if not robots.can_fetch(url, ROBOT_NAME):
        raise DisallowedError(name, "is closed to robots by its site's robots.txt")
    delay_s = min(robots.crawl_delay(ROBOT_NAME) or 0.0, _MAX_CRAWL_DELAY_S)
    limit = Limit(interval_s=max(SITE_INTERVAL_S, delay_s), at_once=SITE_AT_ONCE)

    def unless_failed(reply: HttpReply) -> HttpReply:
        if reply.status >= 400:
            raise ServiceError(name, f"failed (HTTP {reply.status})")
        return reply

    return client.send(_site(name, limit, _KEEP_PAGE_S), _request(client, url), _guard(client), unless_failed)


def _robots(client: Client, name: str, page_url: str) -> Protego:
    """As RFC 9309 has it: a missing file allows everything, and one that cannot be fetched allows nothing."""
    url: str | None = transport.parse(page_url)._replace(path="/robots.txt", query=None).url
    site = _site(name, Limit(interval_s=0.0, at_once=SITE_AT_ONCE), DAY_S)
    for _ in range(MAX_REDIRECTS + 1):
        if not url:
            break
        reply = client.send(site, _request(client, url), _guard(client), lambda reply: reply)
        if reply.status == 200:
            return Protego.parse(reply.body[:_ROBOTS_BYTES_READ].decode("utf-8-sig", errors="replace"))
        url = transport.redirected(url, reply.status, reply.location)
    return Protego.parse("")


def _site(name: str, limit: Limit, keep_s: float) -> Service:
    return Service(name=name, url="", limit=limit, keep_s=keep_s, answers=_REDIRECTS | _CLIENT_ERRORS | {200, 204})


def _request(client: Client, url: str) -> HttpRequest:
    accept = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
    return HttpRequest(url=url, headers=accept, timeout_s=client.settings.service_timeout_s, max_bytes=MAX_PAGE_BYTES)


def _guard(client: Client) -> Guard:
    return Guard.for_strangers(client.settings)
