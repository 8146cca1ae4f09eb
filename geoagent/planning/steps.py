"""The steps that the programs of all requests have in common: naming a place, moving a pin, checking a demand."""

from datetime import UTC, date, datetime

from geoagent.domain import clock
from geoagent.domain.errors import NeedsInputError
from geoagent.domain.geodesy import Point
from geoagent.domain.inputs import Inputs
from geoagent.domain.references import Here, Named, Pin, PlaceRef, Position, identity
from geoagent.domain.remarks import remark
from geoagent.domain.request import Demand, Relocation, Request
from geoagent.program.syntax import Name
from geoagent.program.writer import ProgramWriter
from geoagent.skills.context import Services
from geoagent.skills.corrections.identity import entries_for
from geoagent.text.wishes import label_of


class RequestWriter(ProgramWriter):
    def __init__(self, request: Request, inputs: Inputs, services: Services) -> None:
        super().__init__()
        self.request, self.inputs, self.services = request, inputs, services
        self.language = "ja" if request.language == "ja" else None
        self.heading = {"title": " ".join(request.title.split())[:120], "language": self.language}
        self._places: dict[object, Name] = {}

    def place(self, place: PlaceRef, near: Name | None = None) -> Name:
        if (key := identity(place)) not in self._places:
            match place:
                case Named(name=name) | Pin(name=name, lat=None) if name:
                    self._places[key] = self.call(name, "locate", name=name, near=near)
                case _:
                    name = "here" if isinstance(place, Here) else "spot"
                    self._places[key] = self.call(name, "position", id=self._position_id(place))
        return self._places[key]

    def moved(self, places: Name, wish: Relocation) -> Name:
        """With the pin where the user put it."""
        if isinstance(wish.to, Named):
            skill, to = "move_pin_into", {"name": wish.to.name}
        elif wish.to:
            skill, to = "move_pin", {"position": self._position_id(wish.to)}
        elif wish.rival:
            skill, to = "choose_rival", {"rival": wish.location}
        else:
            skill, to = "reject_position", {"at": wish.location}
        return self.call("corrected", skill, places=places, **entries_for([wish.pin]), **to)

    def _position_id(self, place: PlaceRef) -> str:
        match place:
            case Here() if self.inputs.here:
                return self.inputs.here
            case Here():
                raise NeedsInputError(remark("where_are_you"))
            case Pin() | Position() if place.lat is not None and place.lon is not None:
                name = place.name if isinstance(place, Pin) else ""
                return self.services.artifacts.put_position(Point(lat=place.lat, lon=place.lon), name)
        raise NeedsInputError(remark("which_place"))


def condition_for(demand: Demand, language: str) -> dict[str, str]:
    """The arguments of `filter_by_condition`."""
    words = label_of(demand, language)
    if demand.key == "timing" and demand.at:
        return {"condition": "at", "value": f"{demand.at:%H:%M}", "words": words}
    value = f"{demand.price.amount:.2f} {demand.price.currency}".strip() if demand.price else demand.topic
    return {"condition": (demand.key == "timing" and demand.part) or demand.key, "value": value, "words": words}


def now_at(point: Point | None, today: date) -> datetime:
    """The clock at the place. Its date is the place's too, unless the caller set another day as today."""
    from geoagent.formats.moments import timezone_at

    now = clock.now((point and timezone_at(point)) or UTC)
    return datetime.combine(
        now.date() if today == clock.today() else today, now.time().replace(second=0, microsecond=0)
    )


def point_of(place: PlaceRef, inputs: Inputs, services: Services) -> Point | None:
    match place:
        case Here():
            return services.artifacts.position(inputs.here) if inputs.here else None
        case Position() | Pin() if place.lat is not None and place.lon is not None:
            return Point(lat=place.lat, lon=place.lon)
        case Named() if area := services.geoparser.locate(place.name):
            return area.anchor.point
    return None
