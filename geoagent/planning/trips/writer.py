"""The steps that the programs of trips, routes and looks around have in common."""

from collections.abc import Iterable
from functools import reduce

from geoagent.domain import request as rq
from geoagent.domain.references import AnyOf, Named, Pin, PlaceRef
from geoagent.planning.steps import RequestWriter, condition_for
from geoagent.program.syntax import Name


class TripWriter(RequestWriter):
    def name_or_place(self, place: PlaceRef | None) -> Name | str | None:
        """For the trip skills, which look a name up among the trip's own places too."""
        match place:
            case Named():
                return place.name
            case AnyOf():
                return place.topic
            case Pin() if place.name:
                return place.name
        return self.place(place) if place else None

    def gather(self, topics: Iterable[str], area: Name | None, others: Name | None = None, **where: object) -> Name:
        """The user's files whole, or else what the sources have on the topics."""
        if self.inputs.files:
            pages, topic = self.call("pages", "read_files", ids=self.inputs.files), ""
        else:
            topic = ", ".join(dict.fromkeys(topics))
            pages = self.call("pages", "search", text=topic, **where, language=self.language)
        found = self.call("found", "extract_places", documents=pages, topic=topic)
        placed = self.call("placed", "geocode", mentions=found, near=area)
        return self.call("merged", "merge_duplicates", places=placed, others=others)

    def fitting(self, places: Name, but: Iterable[str] = ()) -> Name:
        """Those that meet the demands, with the pins where the traveller put them."""
        places = reduce(self.moved, self.request.having(rq.Relocation), places)
        for each in (each for each in self.request.having(rq.Demand) if each.key not in {*but, "open", "timing"}):
            places = self.call(
                "fitting", "filter_by_condition", places=places, **condition_for(each, self.request.language)
            )
        return places

    def topics(self, *stances: str, every_day: bool = False) -> list[str]:
        wishes = (each for each in self.request.having(rq.Interest) if each.on is None or not every_day)
        topics = [each.topic for each in wishes if each.stance in stances and each.topic != "attractions"]
        kinds = [each.place for each in self.request.having(rq.Omission) if "unwanted" in stances]
        return list(dict.fromkeys((*topics, *(kind.topic for kind in kinds if isinstance(kind, AnyOf)))))

    def omitted(self, *whys: str) -> list[str]:
        """Ids and names."""
        places = [each.place for each in self.request.having(rq.Omission) if each.why in whys]
        names = [name for each in places if isinstance(each, Named) for name in self._names_of(each)]
        return [*(each.id for each in places if isinstance(each, Pin)), *dict.fromkeys(names)]

    def _names_of(self, place: Named) -> tuple[str, ...]:
        """A source's record of a sight may lack the name that the user gave it."""
        area = self.services.geoparser.locate(place.name)
        return (place.name, area.anchor.name) if area and area.anchor.precision == "venue" else (place.name,)
