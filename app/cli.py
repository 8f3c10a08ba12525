"""The command line."""

import multiprocessing
import sys

import typer

from ..core.problems import Problem, Question
from .commands import analysis, care, figures, intake, starting, team
from .crashes import describe_bug

app = typer.Typer(
    help=(
        "Review possible duplicate patient records and report the "
        "HIMSS matching KPIs. With no command, opens the window."
    ),
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print patients among the local variables
    rich_markup_mode=None,
)
for group in (starting, intake, figures, analysis, team, care):
    app.add_typer(group.commands)


@app.callback(invoke_without_command=True)
def start(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        starting.show_window()


def explain(problem: Problem) -> str:
    """A question comes with the options that answer it."""
    if isinstance(problem, Question):
        answers = [
            f"\n  --{problem.option} {_quoted(value)}   {text}" for value, text in problem.choices.items()
        ]
        return f"{problem} Run it again with:" + (
            "".join(answers) or "\n  --date YYYY-MM-DD, or --date backlog for an opening list"
        )
    return str(problem)


def _quoted(value: str) -> str:
    return f'"{value}"' if " " in value else value


def main() -> None:
    multiprocessing.freeze_support()
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")  # a Windows pipe cannot carry every name
    try:
        app(prog_name="matchdesk")
    except Problem as problem:
        sys.exit(explain(problem))
    except Exception as error:
        sys.exit(describe_bug(error))
