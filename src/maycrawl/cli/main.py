"""The `maycrawl` command. Only the subcommand that is run gets imported."""

import atexit
import gc
import io
import os
import sys
from contextlib import suppress
from contextvars import copy_context
from importlib import import_module

import click

from maycrawl.cli.output import FORMAT_KEY, complain
from maycrawl.errors import InternalError, MaycrawlError
from maycrawl.outcome import NO_ANSWER, Problem
from maycrawl.protocol.urls import without_passwords_in
from maycrawl.version import __version__

_BY_TASK = {
    "Look at a file": {
        "check": "May this crawler fetch this URL, and which line decides?",
        "audit": "What is wrong with this file, and who gets in?",
        "serve": "Open the tester in your browser.",
    },
    "Change it safely": {
        "diff": "What does a change do, for every crawler and every URL?",
        "generate": "Write a robots.txt, or set the AI policy of one.",
        "init": "Write a maycrawl.toml that expects what holds today.",
        "test": "The CI gate: prove that your expectations hold.",
    },
    "See what it does to your site": {
        "inspect": "Follow each URL to its end: can it be found, or has it gone?",
        "page": "Can a crawler render this page, and see its noindex?",
        "crawl": "What does this file do to the whole real site?",
    },
    "Stop crawl waste": {
        "logs": "Where do crawlers spend their visits, and do they obey?",
        "suggest": "Which rules would stop crawlers wasting their visits?",
    },
    "Look after live sites": {
        "survey": "How do many sites stand towards each crawler?",
        "watch": "Alert when a live robots.txt changes what crawlers may do.",
        "history": "Show what `watch` has recorded.",
    },
    "Work where the file is edited": {
        "lsp": "A language server: see faults in your editor as you type.",
        "mcp": "An MCP server: let a coding agent prove its edits.",
    },
    "Look something up": {
        "crawlers": "List the known crawlers and what blocking each costs.",
        "explain": "Describe an audit check, or list them all.",
        "completion": "Print a shell completion script.",
    },
}
COMMANDS = {name: words for commands in _BY_TASK.values() for name, words in commands.items()}
"""Each with its line in the help, which so needs to import none of them."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for task, commands in _BY_TASK.items():
            with formatter.section(task):
                formatter.write_dl([(name.ljust(width), words) for name, words in commands.items()])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if not ctx.resilient_parsing:
                from maycrawl.wording import suggestion

                ctx.fail(f"No such command {cmd_name!r}.{suggestion(cmd_name, COMMANDS)}")
            return None
        command: click.Command = import_module(f"maycrawl.cli.{cmd_name}").command
        command.short_help = COMMANDS[cmd_name]
        return command

    def invoke(self, ctx: click.Context) -> object:
        return copy_context().run(self._invoke, ctx)  # the command's mask ends with it

    def _invoke(self, ctx: click.Context) -> object:
        """Python and click end with status 1 when things go wrong, and that means "blocked"."""
        gc.set_threshold(100_000)  # long lists and big files make many objects, and few cycles
        atexit.register(gc.freeze)  # or Python ends with a search for cycles among them all
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            raise click.UsageError(
                without_passwords_in(error.format_message()), error.ctx
            ) from None
        except (click.ClickException, click.exceptions.Exit):
            raise
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            complain("Interrupted.")
        except MaycrawlError as error:
            _give_up(ctx, Problem.of(error))
        except OSError as error:
            _give_up(ctx, Problem("error", "bad-input", _in_words(error)))
        except Exception as error:
            _give_up(ctx, Problem.of(InternalError.of(error)))
        raise click.exceptions.Exit(NO_ANSWER)


def _in_words(error: OSError) -> str:
    cause = error.strerror or error
    return f"Cannot use {error.filename}: {cause}." if error.filename else f"{cause}."


def _give_up(ctx: click.Context, problem: Problem) -> None:
    from maycrawl.reports.no_answer import no_answer

    problem = problem._replace(message=without_passwords_in(problem.message))
    complain(problem.message)
    if report := no_answer(ctx.invoked_subcommand or "", ctx.meta.get(FORMAT_KEY, ""), problem):
        with suppress(OSError):  # standard output may be what failed
            click.echo(report)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="maycrawl")
def main() -> None:
    """Test robots.txt before it costs traffic.

    A SOURCE is a file, - for standard input, or a site's URL. The exit status is 0 if all is
    fine, 1 if the answer is bad, and 2 if there is no answer. `maycrawl COMMAND --help` tells more.

    \b
    Example:
      maycrawl check https://www.example.com/shoes --agent Googlebot
    """
