"""A list inside a message. It is a file of the turn, and only the words beside it are the question."""

import re
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from geoagent.agent.turns import mapping_its_files
from geoagent.agent.workspace import Workspace
from geoagent.domain.errors import TooLargeError
from geoagent.domain.turns import Turn
from geoagent.formats.options import ReadOptions
from geoagent.ports.storage import Blob

if TYPE_CHECKING:
    from geoagent.formats.pastes import Paste

MAX_FILE_MB = 256
_LONGEST_REPLY = 200
_NAME = "pasted list"


def words_of(workspace: Workspace, message: str) -> str:
    """What counts against the limit of a question."""
    return paste.words if (paste := _paste(workspace, message)) else message


def with_pasted_list(workspace: Workspace, turn: Turn, options: ReadOptions = ReadOptions()) -> Turn:
    """Every way in passes through here, inside `workspace.receiving`. A list that is only handed over is mapped."""
    paste = _paste(workspace, turn.question) if turn.has_words else None
    if paste is None or (not paste.words and _answers_a_question(workspace, turn)):
        return turn
    from geoagent.formats.pastes import only_hands_over

    file = Blob(data=paste.content.encode(errors="replace"), media_type="", name=_NAME)
    file_id = workspace.artifacts.put_file(file, replace(options, encoding="utf-8"))
    turn = replace(turn, question=paste.words, inputs=replace(turn.inputs, files=(*turn.inputs.files, file_id)))
    if not only_hands_over(paste):
        return turn
    mapping = mapping_its_files(workspace, turn)
    language = "ja" if re.search("[ぁ-ヺ]", paste.words or paste.content[:200]) else "en"
    request = mapping.request and replace(mapping.request, language=language)
    return replace(mapping, question=paste.words or mapping.question, request=request)


def _answers_a_question(workspace: Workspace, turn: Turn) -> bool:
    """A few towns in reply to "Where to?" are no new map."""
    last = workspace.answers.page(1, thread=turn.thread).items if len(turn.question) < _LONGEST_REPLY else ()
    return any(answer.status == "needs_input" for answer in last)


def _paste(workspace: Workspace, message: str) -> "Paste | None":
    if not re.search(r"[\n\r:：\[{]|(?:[,;、→]|->).*(?:[,;、→]|->)", message.strip()[:10_000]):
        return None
    if len(message) > MAX_FILE_MB * 2**20:
        raise TooLargeError(f"The message is over the {MAX_FILE_MB} MB that a list may have. Use the library for it.")
    from geoagent.formats.pastes import in_one_line, paste_in
    from geoagent.geoparse.entries import names_a_place, several_towns
    from geoagent.reading.problems import LONGEST_PROBLEM, read_problem

    gazetteer = workspace.engine.gazetteer
    paste = paste_in(message, partial(names_a_place, gazetteer=gazetteer))
    paste = paste or in_one_line(message, partial(several_towns, gazetteer=gazetteer))
    return None if paste and paste.words and len(message) <= LONGEST_PROBLEM and read_problem(message) else paste
