import click

from maycrawl.errors import InputError
from maycrawl.site.served import Reach


@click.command("mcp")
@click.option("--allow-private", is_flag=True, help="Also fetch from this machine and its network.")
def command(allow_private: bool) -> None:
    """Speak the Model Context Protocol on standard input and output. Your agent starts this.

    It writes no file, and reads only under the folder that it is started in.

    \b
    Example, for Claude Code:
      claude mcp add maycrawl -- maycrawl mcp
    """
    try:
        from maycrawl.mcp_server.server import serve
    except ModuleNotFoundError:
        raise InputError('The MCP server needs its SDK: pip install "maycrawl[mcp]"') from None
    serve(Reach.PRIVATE if allow_private else Reach.PUBLIC)
