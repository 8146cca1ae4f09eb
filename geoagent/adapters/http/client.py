"""The polite client. It reads the cache before it queues, never retries, and keeps only replies that could be read."""

import hashlib
import json
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError, version
from typing import Any, TypeVar
from urllib.parse import quote, urlencode
from weakref import WeakValueDictionary

from geoagent.adapters.http import transport
from geoagent.adapters.http.addresses import Guard
from geoagent.adapters.http.hosts import REST_S, Hosts, Limit, retry_after_s
from geoagent.adapters.http.transport import HttpRequest, TimedOutError, TransportError
from geoagent.domain.errors import ServiceError, ServiceRefusedError
from geoagent.ports.storage import Cache, Pacer
from geoagent.settings.live import LiveSettings

T = TypeVar("T")
DAY_S = 24 * 3600.0
UNREADABLE = (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError)
_OWN_HOST = Limit(interval_s=0.0, at_once=10)
_REFUSALS = frozenset({401, 402, 403, 406, 418, 429, 432, 433, 509})
_CACHE_FORMAT = "http/1"


@dataclass(frozen=True, slots=True, kw_only=True)
class Service:
    """A JSON service at an address that the operator set."""

    name: str
    url: str = field(repr=False)
    limit: Limit
    keep_s: float  # how long a reply is cached
    timeout_s: float | None = None  # GEOAGENT_SERVICE_TIMEOUT_S unless given
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    least_hold_s: float = 0.0  # after a 429, whatever Retry-After says
    answers: frozenset[int] = frozenset({200})  # the statuses whose body is an answer
    advice: Mapping[int, str] = field(default_factory=dict)  # for the operator, by status


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int
    media_type: str
    location: str
    body: bytes

    def packed(self) -> bytes:
        return json.dumps([self.status, self.media_type, self.location]).encode() + b"\n" + self.body

    @classmethod
    def unpacked(cls, packed: bytes) -> "HttpReply":
        head, _, body = packed.partition(b"\n")
        status, media_type, location = json.loads(head)
        return cls(status, media_type, location, body)


def user_agent(contact: str) -> str:
    try:
        product = f"geoagent/{version('geoagent-maps')}"
    except PackageNotFoundError:
        product = "geoagent/0"
    return f"{product} ({quote(contact, safe=' @:/+?=&#%,;~<>')})" if contact else product


class Client:
    """Safe to share between threads. Keep it for long: it remembers which hosts are failing."""

    def __init__(self, settings: LiveSettings, cache: Cache | None, pacer: Pacer) -> None:
        self.settings = settings
        self._cache = cache
        self._hosts = Hosts(pacer)
        self._user_agent = user_agent(settings.contact)
        self._lock = threading.Lock()
        self._in_flight: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()

    def ask(
        self,
        service: Service,
        read: Callable[[Any], T],
        *,
        path: str = "",
        params: Mapping[str, object] | None = None,
        form: Mapping[str, str] | None = None,
        json_body: Mapping[str, object] | None = None,
    ) -> T:
        """What `read` makes of the JSON reply. It may raise ServiceError, and may trip over a wrong shape."""
        url = service.url + path + (f"?{urlencode(params, errors='replace')}" if params else "")
        headers, body = {"Accept": "application/json", **service.headers}, None
        if form is not None:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            body = urlencode(form, errors="replace").encode()
        elif json_body is not None:
            headers["Content-Type"] = "application/json"
            body = json.dumps(json_body).encode()
        timeout_s = service.timeout_s or self.settings.service_timeout_s
        request = HttpRequest(
            url=url, method="GET" if body is None else "POST", headers=headers, body=body, timeout_s=timeout_s
        )
        return self.send(service, request, Guard.for_services(self.settings), lambda reply: read(_json(reply.body)))

    def send(self, service: Service, request: HttpRequest, guard: Guard, read: Callable[[HttpReply], T]) -> T:
        key = f"{_CACHE_FORMAT}:{hashlib.sha256(ascii((request.url, request.body, guard)).encode()).hexdigest()}"
        cache = self._cache if service.keep_s else None
        with self._lock:
            same_request = self._in_flight.setdefault(key, threading.Lock())
        with same_request:
            kept = cache.get(key) if cache is not None else None
            reply = HttpReply.unpacked(kept) if kept else self._exchange(service, request, guard)
            try:
                value = read(reply)
            except UNREADABLE as error:
                raise ServiceError(service.name, "sent a reply that could not be read") from error
            if cache is not None and not kept:
                cache.put(key, reply.packed(), service.keep_s)
            return value

    def _exchange(self, service: Service, request: HttpRequest, guard: Guard) -> HttpReply:
        host = ""
        try:
            url = transport.parse(request.url)
            host = url.netloc or ""
            own = service.url and (url.host or "").strip("[]") in self.settings.own_hosts
            limit = _OWN_HOST if own else service.limit
            with self._hosts.turn(service.name, host, limit):
                return self._in_turn(service, request, guard, host, limit)
        except TransportError as error:
            raise ServiceError(service.name, str(error)) from None

    def _in_turn(self, service: Service, request: HttpRequest, guard: Guard, host: str, limit: Limit) -> HttpReply:
        """Trouble is recorded before the turn ends, so that the next in the queue sees it."""
        try:
            with transport.exchange(request.with_headers({"User-Agent": self._user_agent}), guard) as stream:
                if stream.status not in service.answers:
                    raise self._failure(service, host, limit, stream)
                body = b"".join(stream.chunks())
                reply = HttpReply(stream.status, stream.header("Content-Type"), stream.header("Location"), body)
        except TimedOutError as error:
            self._hosts.rest(host, ServiceError(service.name, str(error)))
            raise
        self._hosts.answered(host)
        return reply

    def _failure(self, service: Service, host: str, limit: Limit, stream: transport.Stream) -> ServiceError:
        status, wait_s = stream.status, retry_after_s(stream.header("Retry-After"))
        advice = f": {service.advice[status]}" if status in service.advice else ""
        if status == 429:
            wait_s = max(REST_S if wait_s is None else wait_s, service.least_hold_s)
        if wait_s:
            cause = f"refused (HTTP {status}) and asked for a pause of {wait_s:.0f} s{advice}"
            error: ServiceError = ServiceRefusedError(service.name, cause, wait_s)
            self._hosts.hold(host, limit, wait_s)
            self._hosts.rest(host, error, wait_s)
        elif status in _REFUSALS:
            error = ServiceRefusedError(service.name, f"refused (HTTP {status}){advice}")
            self._hosts.rest(host, error)
        elif 300 <= status < 400:
            error = ServiceError(service.name, f"redirects elsewhere (HTTP {status}): check its base URL")
        else:
            error = ServiceError(service.name, f"failed (HTTP {status}){advice}")
            if status >= 500:
                self._hosts.failed(host, error)
        return error


def _json(body: bytes) -> Any:
    value = json.loads(body)
    if b"\\ud" in body or b"\\uD" in body:  # half of a surrogate pair could never be stored or printed
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    return value
