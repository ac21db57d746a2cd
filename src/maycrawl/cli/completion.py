import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands, options, crawlers and check ids.

    \b
    Example, for ~/.bashrc:
      eval "$(maycrawl completion bash)"
    """
    if completer := get_completion_class(shell):
        root = ctx.find_root().command
        click.echo(completer(root, {}, "maycrawl", "_MAYCRAWL_COMPLETE").source())
