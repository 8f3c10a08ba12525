"""What a user can put right, as opposed to a bug. No message holds patient data."""

from dataclasses import dataclass


class Problem(Exception):
    """Its message names the cause and the remedy."""


class Cancelled(Problem):
    def __init__(self, message: str = "Cancelled. Nothing was changed.") -> None:
        super().__init__(message)


class WrongPassphrase(Problem):
    pass


class UnknownColumns(Problem):
    """The remedy is to say which column holds a field."""


@dataclass
class Question(Problem):
    """The file does not settle something. `option` names the import option that answers it."""

    text: str
    option: str
    choices: dict[str, str]

    def __post_init__(self) -> None:
        # Exceptions cross to and from the worker by their args.
        self.args = (self.text, self.option, self.choices)

    def __str__(self) -> str:
        return self.text
