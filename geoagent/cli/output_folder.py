"""Writes an answer's drawings and sketches to a folder."""

from collections.abc import Iterable
from pathlib import Path

from geoagent.agent import drawings
from geoagent.agent.geoagent import GeoAgent
from geoagent.agent.records import Record
from geoagent.agent.workspace import Workspace
from geoagent.cli.output_files import write
from geoagent.domain.answer import Answer
from geoagent.domain.errors import InputError
from geoagent.domain.maps import Map


def file_names(formats: list[str]) -> tuple[str, ...]:
    for each in formats:
        if f"places.{each}" not in drawings.export_names():
            known = (name.partition(".")[2] for name in drawings.export_names() if name not in drawings.DRAWINGS)
            raise InputError(f"There is no export {each!r}. Choose from {', '.join(known)}.")
    return (*drawings.DRAWINGS, *(f"places.{each}" for each in formats))


def save(agent: GeoAgent, answer: Answer, folder: Path, names: tuple[str, ...]) -> Answer:
    """The answer, with the files' paths as its links."""
    from geoagent.formats.exports import KML_IN_PARTS

    workspace = agent._workspace
    cache = workspace.engine.settings.cache
    record, drawn = workspace.record(answer.id), drawings.map_of(workspace, answer.id)
    files = {name: _chunks(workspace, record, drawn, name) for name in names} if drawn else {}
    for number, sketch_id in enumerate(_sketches_worth_saving(answer, record.outcome), 1):
        files[f"sketch-{number}.png"] = [drawings.sketch(workspace, sketch_id).data]
    try:
        for name, chunks in files.items():
            write(folder / name, chunks, cache)
        if drawn and "places.kml" in files and not _fits_my_maps(folder / "places.kml", drawn):
            files[KML_IN_PARTS] = _chunks(workspace, record, drawn, KML_IN_PARTS)
            write(folder / KML_IN_PARTS, files[KML_IN_PARTS], cache)
    except OSError as error:
        raise InputError(
            f"{error.filename} cannot be written: {error.strerror}. Choose a folder with --out."
        ) from error
    return answer.model_copy(update={"links": {name: str(folder / name) for name in files}})


def _fits_my_maps(kml: Path, drawn: Map) -> bool:
    from geoagent.formats.exports.as_kml import fits_my_maps

    return fits_my_maps(kml.stat().st_size, drawn)


def _chunks(workspace: Workspace, record: Record, drawn: Map, name: str) -> Iterable[bytes]:
    from geoagent.agent.downloads import download

    if name.startswith("places."):
        return download(workspace, record, name).chunks
    return drawings.drawn_in_pieces(workspace, drawn, name)


def _sketches_worth_saving(answer: Answer, outcome: str | None) -> list[str]:
    """Those that skills drew and those that a model saw. The final map is saved anyway."""
    seen_by_a_model = answer.usage.model_calls > 0
    ids = dict.fromkeys(sketch.id for step in answer.steps for sketch in step.sketches)
    return [each for each in ids if each != outcome and (seen_by_a_model or each.startswith("image_"))]
