"""Text from users and sites stays text, wherever it is shown."""

import re

from maycrawl.masking import masked


def printable(text: str) -> str:
    """Every format passes its text through here, so this is where secrets are masked."""
    return visible(masked(text))


def visible(text: str) -> str:
    """Control, invisible and direction characters are shown as escapes."""
    if text.isprintable():
        return text
    return "".join(
        c if c.isprintable() else " " if c == "\t" else c.encode("unicode_escape").decode()
        for c in text
    )


def spreadsheet_cell(value: object) -> str:
    if value is None:
        return ""
    text = printable(str(value).lower() if isinstance(value, bool) else str(value))
    # Where the list separator is a semicolon, a cell can also start after one.
    text = re.sub(r';(?=[\s"]*[=+@-])', ";'", text) if ";" in text else text
    return "'" + text if text.lstrip()[:1] in ("=", "+", "-", "@") else text


def markdown_text(text: str) -> str:
    """No emphasis, link, HTML, table cell, mention or issue reference survives."""
    escaped = re.sub(r"([\\`*_\[\]|~!#$])", r"\\\1", printable(text))
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"(@|\\#(?=\d)|:(?=//)|\bwww(?=\.))", r"\1&#8203;", escaped)


def markdown_code(text: str) -> str:
    """For a table cell or a list item."""
    text = printable(text).replace("|", "%7C")
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def annotation(level: str, message: str, **properties: object) -> str:
    """A GitHub Actions workflow command."""

    def data(text: str) -> str:
        return printable(text).replace("%", "%25")

    def value(text: object) -> str:
        return data(str(text)).replace(":", "%3A").replace(",", "%2C")

    settings = ",".join(f"{name}={value(given)}" for name, given in properties.items() if given)
    return f"::{level} {settings}::{data(message)}"
