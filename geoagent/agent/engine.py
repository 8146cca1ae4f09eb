"""What all tenants of one process share: storage, indexes, models and the compiled graph."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from threading import RLock
from typing import Any

from geoagent.adapters.atlas import Atlas, open_atlas
from geoagent.adapters.chat import open_chat_model
from geoagent.adapters.chromium import Chromium
from geoagent.adapters.gazetteer import IndexedGazetteer, open_gazetteer
from geoagent.adapters.gazetteer.source import GazetteerSource
from geoagent.adapters.guide import Guide, open_guide
from geoagent.adapters.live import live_geocoders, live_sources
from geoagent.adapters.neural_recogniser import NeuralRecogniser
from geoagent.adapters.routing import open_routers
from geoagent.adapters.sandbox import Bubblewrap, why_there_is_no_sandbox
from geoagent.adapters.storage import open_storage
from geoagent.adapters.storage.homes import make_private
from geoagent.adapters.vision import LocalVision
from geoagent.agent.plugins import Plugins, load_plugins, own_skills
from geoagent.domain.documents import Document, Origin
from geoagent.domain.errors import SettingsError
from geoagent.domain.ids import content_id
from geoagent.domain.recent import Recent
from geoagent.domain.sizes import bytes_held
from geoagent.geoparse.geoparser import Geoparser
from geoagent.maths.solver import Solver
from geoagent.ports.chat import ChatModel
from geoagent.ports.plugin import Plugin
from geoagent.ports.sandbox import Sandbox
from geoagent.ports.storage import Library, Storage
from geoagent.program.registry import Registry, Skill
from geoagent.settings import Settings
from geoagent.settings.consent import with_consent
from geoagent.skills.artifacts import Artifacts
from geoagent.skills.context import Reach, Services
from geoagent.skills.kits import KITS

Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and how much there is

_GUIDE_FOLDER = Path(__file__).parent.parent / "data" / "guide"
_GUIDE = Origin(title="Starter guide (model-written)", credit="Starter guide: model-written", model_written=True)
_CACHE_BYTES, _MOST_CACHED = 500_000_000, 64


def _weight(value: Any) -> int:
    """Of a file's documents, an outcome, or a thread's steps by their keys. Steps share most of their rows."""
    steps = value.values() if isinstance(value, dict) else ()
    held = max((bytes_held(step.value) * 4 // 3 for step in steps), default=bytes_held(value))
    return max(held, _CACHE_BYTES // _MOST_CACHED)


class Engine:
    def __init__(self, settings: Settings, progress: Progress | None = None, given: Sequence[Plugin] = ()) -> None:
        self.settings = settings
        if given:  # so that a mistake in one shows at once
            self.plugins = load_plugins(given, settings.offline)
        self.progress = progress
        self.lock = RLock()
        self.cache: Recent[Any] = Recent(_CACHE_BYTES, _weight)
        database_url = settings.database_url.get_secret_value() if settings.database_url else None
        for variable, folder in (("GEOAGENT_HOME", settings.home), ("GEOAGENT_CACHE", settings.cache)):
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise SettingsError(f"{folder} cannot be used: {error.strerror}. Set {variable}.") from error
        make_private(settings.home)
        self.storage: Storage = open_storage(settings.home, database_url)
        self.model: ChatModel | None = open_chat_model(settings)
        self.recogniser = NeuralRecogniser(settings.recogniser, settings.offline) if settings.recogniser else None
        self.solver = Solver()
        self.browser = Chromium() if settings.sketch == "page" else None
        self.vision = LocalVision(settings)

    @property
    def online(self) -> Settings:
        """The settings with the consent as it stands now."""
        return with_consent(self.settings)

    @cached_property
    def gazetteer(self) -> IndexedGazetteer:
        return open_gazetteer(self.settings.cache, self.progress)

    @cached_property
    def atlas(self) -> Atlas | None:
        return open_atlas(self.settings.cache) if self.settings.guide else None

    @cached_property
    def guide(self) -> Guide | None:
        if not self.settings.guide:
            return None
        paths = sorted(_GUIDE_FOLDER.glob("*.json"))
        fingerprint = content_id("guide", *(path.read_bytes() for path in paths))
        return open_guide(self.settings.cache, lambda: _guide_documents(paths), fingerprint)

    @cached_property
    def sandbox(self) -> Sandbox | None:
        return Bubblewrap() if self.settings.sandbox else None

    @cached_property
    def plugins(self) -> Plugins:
        return load_plugins((), self.settings.offline)

    @cached_property
    def skills(self) -> Registry:
        def is_usable(skill: Skill) -> bool:
            return skill.name != "sketch_code" or bool(self.sandbox and not why_there_is_no_sandbox())

        def usable(kit: str) -> list[Skill]:
            return list(filter(is_usable, own_skills(kit)))

        return Registry(later=[*(partial(usable, kit) for kit in KITS), self.plugins.skills.values])

    def services(self, tenant: str, library: Library, artifacts: Artifacts) -> Services:
        shelves = (library, self.guide, self.atlas) if self.guide and self.atlas else (library,)
        shelved = library.shelved()
        landmarks = shelves if shelved else shelves[1:]
        cache, pacer, online = self.storage.cache(tenant), self.storage.pacer(), self.online
        live = Plugins()  # ours depend on the tenant's cache and on the consent, so they enter anew
        live.admit(Plugin("live", (), live_sources(online, cache, pacer), live_geocoders(online, cache, pacer)))
        return Services(
            geoparser=Geoparser(self.gazetteer, landmarks, self.recogniser, self.atlas),
            artifacts=artifacts,
            cache=cache,
            solver=self.solver,
            vision=self.vision,
            sandbox=self.sandbox,
            browser=self.browser,
            local_sources=(*shelves, GazetteerSource(self.gazetteer)),
            live_sources=(*self.plugins.sources, *live.sources),
            geocoders=(*self.plugins.geocoders, *live.geocoders),
            routers=open_routers(online, library, cache, pacer),
            model=self.model,
            shows_sketches=self.settings.sketch != "none",
            reach=Reach(
                could_go_online=online.could_go_online,
                could_fetch=online.could_fetch_areas,
                extracts=tuple(each.box for each in shelved if each.is_extract and each.box),
            ),
        )

    def close(self) -> None:
        self.solver.close()
        self.storage.close()


def _guide_documents(paths: list[Path]) -> Iterator[Document]:
    from geoagent.formats.readers import read_documents

    for path in paths:
        with path.open("rb") as file:
            yield from read_documents(file, "guide.json", origin=_GUIDE)
