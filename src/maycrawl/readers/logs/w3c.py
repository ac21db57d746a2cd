"""The W3C extended format of IIS and CloudFront, whose columns a #Fields line names."""

import re

from maycrawl.readers.logs.hit import Hit, Parser, columns_named, hit_of

HEADER = "#Fields:"


def parser_for(header: str) -> Parser:
    names = header.removeprefix(HEADER).split()
    columns = columns_named(names)
    is_cloudfront = "x-edge-location" in names
    if is_cloudfront and "x-host-header" not in names:
        columns.pop("host", None)  # cs(Host) is the distribution's own name

    def parse(line: str) -> Hit | None:
        cells = line.rstrip("\r\n").split("\t") if "\t" in line else line.split()
        if len(cells) != len(names):
            return None
        fields = {field: cells[number].strip('"') for field, number in columns.items()}
        for part in ("target", "query") if is_cloudfront else ():
            if "%25" in fields.get(part, ""):  # it escapes the % of an escape again
                fields[part] = re.sub(r"%25(?=[0-9A-Fa-f]{2})", "%", fields[part])
        return hit_of(fields)

    return parse
