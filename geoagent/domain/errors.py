"""Errors, sorted by who can act on them. Anything else that is raised is a bug."""

from collections.abc import Sequence

from geoagent.domain.remarks import Remark


class GeoAgentError(Exception):
    """The base of every error that geoagent raises on purpose."""


class InputError(GeoAgentError):
    """The caller can act: the message names the cause and the way out."""


class NotFoundError(InputError):
    """The caller named a map, thread, file or skill that does not exist for them."""


class TooLargeError(InputError):
    """The caller's input is over a stated limit."""


class TooManyRowsError(TooLargeError):
    """More than one map takes. Leaving out the file at which that showed would be no answer."""


class FilesError(InputError):
    """Several files cannot be read. `errors` has the error of each, and the message a line for each."""

    def __init__(self, errors: Sequence[InputError]) -> None:
        super().__init__("\n".join(map(str, errors[:20])))
        self.errors = tuple(errors)

    @classmethod
    def of(cls, errors: Sequence[InputError]) -> InputError:
        return errors[0] if len(errors) == 1 else cls(errors)


class SettingsError(GeoAgentError):
    """The operator can act: a setting is wrong, or an extra is not installed."""


class SkillError(GeoAgentError):
    """The planner can act: a skill cannot work with its arguments. It becomes a finding."""


class ServiceError(GeoAgentError):
    """An outside service failed. It becomes a notice, and is never read as "nothing found"."""

    def __init__(self, service: str, cause: str) -> None:
        super().__init__(f"{service} {cause}")
        self.service = service
        self.cause = cause


class ServiceRefusedError(ServiceError):
    """The service answered, and said no."""

    def __init__(self, service: str, cause: str, retry_after_s: float | None = None) -> None:
        super().__init__(service, cause)
        self.retry_after_s = retry_after_s


class NeedsInputError(SkillError):
    """Only the user can settle it, so the answer is a question back."""

    def __init__(self, question: Remark) -> None:
        super().__init__(question.code)
        self.question = question


class UnusableReplyError(GeoAgentError):
    """The model wrote something that is neither a program nor an answer. It becomes a notice."""


class CancelledError(GeoAgentError):
    """The caller withdrew the run."""


class ConflictError(InputError):
    """What the caller asks for does not fit the state that the run is in."""


class BusyError(GeoAgentError):
    """The caller has too many unfinished runs, and can ask again later."""
