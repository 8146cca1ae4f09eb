"""The one door by which skills, sources and geocoders enter, ours and other packages' alike."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.metadata import entry_points

from geoagent.agent.plugins.fences import FencedGeocoder, FencedSource, fenced_skill
from geoagent.domain.errors import SettingsError
from geoagent.ports.plugin import Plugin
from geoagent.program.registry import Skill
from geoagent.skills.kits import KITS

GROUP = "geoagent.plugins"
logger = logging.getLogger(GROUP)


@dataclass
class Plugins:
    offline: bool = False
    skills: dict[str, Skill] = field(default_factory=dict)  # besides our own
    sources: list[FencedSource] = field(default_factory=list)
    geocoders: list[FencedGeocoder] = field(default_factory=list)
    installed: list[Plugin] = field(default_factory=list)  # by entry point
    broken: dict[str, str] = field(default_factory=dict)  # the cause, by the entry point's name

    def admit(self, plugin: Plugin) -> None:
        """All of it enters or, with a TypeError that names the mistake, none."""
        skills = [fenced_skill(function, plugin.name) for function in plugin.skills]
        sources, geocoders = list(map(FencedSource, plugin.sources)), list(map(FencedGeocoder, plugin.geocoders))
        ours = (function.__name__ for functions in KITS.values() for function in functions) if skills else ()
        _refuse_namesakes("skills", [*ours, *self.skills, *(each.name for each in skills)])
        _refuse_namesakes("sources", [each.name for each in (*self.sources, *sources)])
        _refuse_namesakes("geocoders", [each.name for each in (*self.geocoders, *geocoders)])
        self.skills |= {skill.name: skill for skill in skills}
        self.sources += [each for each in sources if not (self.offline and each.is_online)]
        self.geocoders += [each for each in geocoders if not (self.offline and each.is_online)]


def own_skills(kit: str) -> list[Skill]:
    return [fenced_skill(function, kit) for function in KITS[kit]]


def load_plugins(given: Iterable[Plugin], offline: bool) -> Plugins:
    """A mistake in what the caller gave is raised. An installed plugin that is broken is only left out."""
    plugins = Plugins(offline)
    for plugin in given:
        try:
            plugins.admit(plugin)
        except (TypeError, NameError) as error:
            raise SettingsError(f"It cannot be added: {error}.") from error
    for point in sorted(entry_points(group=GROUP), key=lambda each: each.name):
        try:
            found = point.load()
            if not isinstance(plugin := found() if callable(found) else found, Plugin):
                raise TypeError(f"{point.value} is no geoagent.Plugin, and no function that returns one")
            plugins.admit(plugin)
            plugins.installed.append(plugin)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            plugins.broken[point.name] = f"{type(error).__name__}: {error}"
            logger.warning("The plugin %s is left out. `geoagent doctor` says why.", point.name)
    return plugins


def _refuse_namesakes(kind: str, names: list[str]) -> None:
    if len(set(names)) < len(names):
        raise TypeError(f"two {kind} are named `{next(name for name in names if names.count(name) > 1)}`")
