"""How far a reach goes."""

from geoagent.domain.request import Reach, Request, Transport

# As the crow flies. 80 m a minute is the rule of Japanese estate agents.
_KM_A_MINUTE = {"walk": 0.08, "bike": 0.25, "drive": 1.0, "transit": 0.8}
_LONGEST_WALK_MINUTES = 20
_UNSTATED_KM = 2.0


def reach_of(request: Request, *, at_least: bool = False) -> Reach | None:
    return next((each for each in request.having(Reach) if each.at_least == at_least), None)


def reach_km(request: Request, reach: Reach) -> float:
    if reach.km or not reach.minutes:
        return reach.km or _UNSTATED_KM
    transport = request.last(Transport)
    mode = transport.mode if transport else "walk" if reach.minutes <= _LONGEST_WALK_MINUTES else "transit"
    return round(reach.minutes * _KM_A_MINUTE[mode], 2) or 0.01
