"""What one turn may bring, by whichever way it comes. It is checked before anything of the turn is stored."""

from geoagent.domain.errors import InputError

MOST_FILES, MOST_IMAGES = 200, 16
_LONGEST_TITLE = 120  # a turn without words has one as its question, and need not load the reader


def check_question(question: str) -> None:
    if len(question) <= _LONGEST_TITLE:
        return
    from geoagent.reading import LONGEST_PROBLEM, LONGEST_QUESTION, read_problem

    if len(question) > LONGEST_QUESTION and (len(question) > LONGEST_PROBLEM or not read_problem(question)):
        raise InputError(
            f"The question has {len(question):,} characters, and the limit is {LONGEST_QUESTION:,}, or "
            f"{LONGEST_PROBLEM:,} with a matrix or a game. Shorten it, or give the long text as a file."
        )


def check_attachments(files: int, images: int) -> None:
    for count, most, kind in ((files, MOST_FILES, "files"), (images, MOST_IMAGES, "pictures")):
        if count > most:
            raise InputError(f"The question comes with {count:,} {kind}, and the limit is {most}.")
