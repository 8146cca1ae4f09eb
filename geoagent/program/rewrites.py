"""New programs made from old ones."""

from collections.abc import Callable
from dataclasses import replace
from itertools import count

from geoagent.domain.locations import Area
from geoagent.domain.places import Places
from geoagent.program.checker import RESULT, check
from geoagent.program.registry import Registry
from geoagent.program.syntax import Argument, Name, Statement, parse
from geoagent.program.writer import literal


def statements_of(program: str) -> tuple[Statement, ...]:
    return parse(program).statements if program.strip() else ()


def calls(program: str, skill: str) -> list[Statement]:
    return [statement for statement in statements_of(program) if statement.skill == skill]


def written(statement: Statement) -> str:
    arguments = [*map(literal, statement.positional), *(f"{key}={literal(value)}" for key, value in statement.named)]
    return f"{statement.target} = {statement.skill}({', '.join(arguments)})"


def rewritten(program: str, change: Callable[[Statement], Statement]) -> str:
    return "\n".join(written(change(statement)) for statement in statements_of(program))


def fresh_name(program: str, stem: str) -> str:
    taken = {statement.target for statement in statements_of(program)}
    return next(name for n in count(1) if (name := f"{stem}{n if n > 1 else ''}") not in taken)


def reopened(program: str, stem: str = "drawn") -> tuple[str, Name]:
    """The program with its result under another name, so that more steps can follow; and that name."""
    statements = statements_of(program)
    if not any(statement.target == RESULT for statement in statements):
        return program, Name(statements[-1].target)
    name = Name(fresh_name(program, stem))

    def renamed(argument: Argument) -> Argument:
        if isinstance(argument, list):
            return [renamed(item) for item in argument]
        return name if argument == Name(RESULT) else argument

    def change(statement: Statement) -> Statement:
        return replace(
            statement,
            target=name.name if statement.target == RESULT else statement.target,
            positional=tuple(map(renamed, statement.positional)),
            named=tuple((key, renamed(value)) for key, value in statement.named),
        )

    return rewritten(program, change), name


def continued(program: str, skill: str, subject: str, /, **arguments: object) -> str:
    """The program with one more step, which takes the old result as its argument `subject` and is the new one."""
    text, name = reopened(program)
    given = "".join(f", {key}={literal(value)}" for key, value in arguments.items() if value not in (None, "", (), []))
    return f"{text}\n{RESULT} = {skill}({subject}={name}{given})"


def as_a_map(program: str, skills: Registry) -> str:
    """A program may end in pins or in a place, which are then drawn for it. Raises ProgramError."""
    ending = check(program, skills).result.skill.returns
    if ending is Area:
        text, area = reopened(program)
        return as_a_map(f"{text}\n{RESULT} = pin_areas(areas=[{area}])", skills)
    return continued(program, "draw_map", "places") if ending is Places else program
