"""How the user's files were read, as data that an interface can build controls on."""

from collections.abc import Sequence

from geoagent.domain.answer import ChoiceValue, FileChoice, FileColumn, FileReading
from geoagent.domain.documents import Document, UnsettledOption
from geoagent.text.messages import say


def file_reading(file_id: str, documents: Sequence[Document], language: str = "en") -> FileReading:
    columns = {column.header: column for document in documents for column in document.columns}
    choices = {choice.option: choice for document in reversed(documents) for choice in document.choices}
    return FileReading(
        id=file_id,
        name=documents[0].origin.title.partition("/")[0],
        rows=sum(len(document.listings) + len(document.unreadable) for document in documents),
        columns=[
            FileColumn(header=each.header, field=each.field or None, guessed=each.guessed, sample=each.sample)
            for each in columns.values()
        ],
        choices=[_choice(choice, language) for choice in choices.values()],
    )


def _choice(choice: UnsettledOption, language: str) -> FileChoice:
    return FileChoice(
        option=choice.option,
        cause=say(choice.cause, language),
        values=[ChoiceValue(value=value, label=label) for value, label in choice.values],
        taken=choice.taken or None,
    )
