import gc
import logging

import click

from maycrawl.errors import InputError


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some editors add it
def command() -> None:
    """Speak the Language Server Protocol on standard input and output. Your editor starts this.

    It finds maycrawl.toml from each file, and uses no network.

    \b
    Example, for Neovim:
      vim.lsp.config("maycrawl", { cmd = { "maycrawl", "lsp" }, filetypes = { "robots" } })
    """
    try:
        from maycrawl.editor.server import make_server
    except ModuleNotFoundError:
        raise InputError('The language server needs pygls: pip install "maycrawl[lsp]"') from None
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # it logs each dropped request as a fault
    gc.freeze()  # or each full collection walks the libraries, and delays a key press
    make_server().start_io()
