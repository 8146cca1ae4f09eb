"""Demands on each place, checked against what its sources say."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, time

from geoagent.domain.errors import SkillError
from geoagent.domain.places import Place, Places
from geoagent.domain.remarks import Remark, remark
from geoagent.domain.when import Period
from geoagent.skills.context import Context
from geoagent.skills.maps.filters import excluding, in_period
from geoagent.text.normalise import fold

_FREE = re.compile(r"\bfree\b|\bgratuit|\bgratis\b|\bkostenlos|無料|^\W*0([.,]0+)?\D*$")
_AMOUNT = re.compile(r"(\d{1,3}(?:[.,' ]\d{3}(?!\d))+|\d+)(?:[.,](\d{1,2})(?!\d))?")  # 1,250.50, 1.250,50 or 1 250
_CURRENCIES = {
    "EUR": "€|eur",
    "USD": r"\$|usd|dollar",
    "JPY": "¥|円|yen|jpy",
    "GBP": "£|gbp|pound",
    "KRW": "₩|원|ウォン|won|krw",
    "CNY": "元|yuan|rmb|cny",
}
_YES_NO = dict.fromkeys(("yes", "true", "designated", "only", "leashed", "wlan"), True) | {"no": False, "false": False}


def filter_by_condition(ctx: Context, places: Places, condition: str, value: str = "", words: str = "") -> Places:
    """Leave out the pins that fail a demand. One whose sources do not say stays, with a doubt.

    Where some prices are known, a pin without one does not count as free.

    Args:
        places: What to filter.
        condition: Such as free, max_price, wheelchair, family, indoor, vegan, evening or at. An unknown one is told as
            unchecked.
        value: For max_price "15 EUR"; for at "19:30".
        words: The demand as the user put it.
    """
    words = words or f"{condition} {value}".strip()
    if (check := CHECKS.get(condition)) is None:
        ctx.notify(remark("condition_unchecked", words=words))
        return places
    if condition == "free" and any(is_free(place) is not None for place in places.items):
        if unpriced := sum(is_free(place) is None for place in places.items):
            ctx.notify(remark("unpriced_left_off", count=unpriced))
        places = excluding(places, lambda place: remark("price_unknown") if is_free(place) is None else None)
    return fitting(ctx, places, lambda place: check(place, value), words)


def fitting(ctx: Context, places: Places, fits: Callable[[Place], bool | None], words: str) -> Places:
    verdicts = {place.id: fits(place) for place in places.items}
    if unknown := sum(verdict is None for verdict in verdicts.values()):
        some = remark("condition_partly_checked", words=words, count=unknown)
        ctx.notify(remark("condition_unchecked", words=words) if unknown == len(verdicts) else some)
    places = excluding(places, lambda p: remark("fails_condition", words=words) if verdicts[p.id] is False else None)
    doubt = remark("condition_unknown", words=words)
    items = (p if verdicts[p.id] or doubt in p.doubts else replace(p, doubts=(*p.doubts, doubt)) for p in places.items)
    return replace(places, items=tuple(items))


def _fact(place: Place, key: str) -> bool | None:
    return _YES_NO.get(fold(dict(place.listing.facts).get(key, "")))


def _negated(verdict: bool | None) -> bool | None:
    return None if verdict is None else not verdict


def _amounts_in(price: str) -> list[float]:
    return [float(re.sub(r"\D", "", whole) + f".{cents}") for whole, cents in _AMOUNT.findall(price)]


def is_free(place: Place) -> bool | None:
    price = fold(place.listing.price)
    if any(_amounts_in(price)):
        return False
    return True if _FREE.search(price) else _negated(_fact(place, "fee"))


def _costs_at_most(place: Place, value: str) -> bool | None:
    if not (limits := _amounts_in(value)):
        raise SkillError(f'max_price needs an amount such as "15 EUR", not {value!r}')
    if is_free(place):
        return True
    price = fold(place.listing.price)
    unit = _AMOUNT.sub("", fold(value)).strip()
    currency = next((signs for signs in _CURRENCIES.values() if re.search(signs, unit)), re.escape(unit))
    amounts = _amounts_in(price)
    if not amounts or not re.search(currency, price):
        return None
    return max(amounts) <= limits[0]


def _suits_families(place: Place, _: str) -> bool | None:
    return True if "family" in place.topics or "family" in dict(place.listing.facts).get("good_for", "") else None


def _is_on_between(place: Place, earliest: time, latest: time) -> bool | None:
    start, end = place.when.start_time, place.when.end_time
    if start is None:
        return None
    return start <= latest and (start >= earliest or bool(end and (end > earliest or end < start)))


def _is_on_at(place: Place, value: str) -> bool | None:
    try:
        hour = time.fromisoformat(value).hour
    except ValueError:
        raise SkillError(f'at needs a time such as "19:30", not {value!r}') from None
    return _is_on_between(place, time(hour), time(hour, 59))


def _falls_in(place: Place, value: str) -> bool | None:
    """`value` holds periods as "2026-07-01/2026-07-31", with commas between."""
    try:
        spans = [[date.fromisoformat(day) for day in span.split("/")] for span in value.split(",")]
    except ValueError:
        raise SkillError(f'days needs periods such as "2026-07-01/2026-07-31", not {value!r}') from None
    return any(not isinstance(in_period(place, Period(start=days[0], end=days[-1])), Remark) for days in spans)


def _by_its_hours(demand: str) -> Callable[[Place, str], bool | None]:
    def check(place: Place, value: str) -> bool | None:
        from geoagent.trips.hours.demands import is_open

        return is_open(demand, place, value)

    return check


CHECKS: dict[str, Callable[[Place, str], bool | None]] = {
    "free": lambda place, _: is_free(place),
    **{key: _by_its_hours(key) for key in ("open_on", "open_at", "open_now", "open_late", "open_always")},
    "max_price": _costs_at_most,
    "wheelchair": lambda place, _: _fact(place, "wheelchair"),
    "has": lambda place, topic: topic in place.topics or _fact(place, topic),
    "family": _suits_families,
    "indoor": lambda place, _: _fact(place, "indoor"),
    "outdoor": lambda place, _: _negated(_fact(place, "indoor")),
    "vegetarian": lambda place, _: _fact(place, "diet:vegetarian") or _fact(place, "diet:vegan") or None,
    "vegan": lambda place, _: _fact(place, "diet:vegan"),
    "halal": lambda place, _: _fact(place, "diet:halal"),
    "gluten_free": lambda place, _: _fact(place, "diet:gluten_free"),
    "dogs": lambda place, _: _fact(place, "dog"),
    "wifi": lambda place, _: _fact(place, "internet_access"),
    "morning": lambda place, _: _is_on_between(place, time(5), time(11, 59)),
    "afternoon": lambda place, _: _is_on_between(place, time(12), time(16, 59)),
    "evening": lambda place, _: _is_on_between(place, time(17), time.max),
    "at": _is_on_at,
    "days": _falls_in,
}
