"""A picture, to go inside a report."""

import base64
import mimetypes

from maycrawl.errors import InputError
from maycrawl.gather.readers.files import MEGABYTE, read_bytes

_LIMIT = 5 * MEGABYTE
_SHOWN_BY_BROWSERS = ("image/png", "image/jpeg", "image/gif", "image/svg+xml", "image/webp")


def picture_url(path: str) -> str:
    """A data: URL."""
    mimetypes.add_type("image/webp", ".webp")  # Python 3.11 lacks it
    kind, _ = mimetypes.guess_type(path)
    if kind not in _SHOWN_BY_BROWSERS:
        raise InputError(f"{path} is no picture. Give a .png, .jpg, .gif, .svg or .webp file.")
    if not (content := read_bytes(path, _LIMIT)):
        raise InputError(f"{path} is empty.")
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
