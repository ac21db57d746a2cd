"""The W3C extended format of IIS, CloudFront and Imperva, whose columns a #Fields line names."""

from maycrawl.gather.readers.logs.delimited import cells_of
from maycrawl.gather.readers.logs.hit import Hit, Parser, columns_named
from maycrawl.gather.readers.logs.vendors import builder_for

HEADER = "#Fields:"


def parser_for(header: str) -> Parser:
    names = header.removeprefix(HEADER).split()
    columns, build = columns_named(names), builder_for(names)

    def parse(line: str) -> Hit | None:
        cells = line.rstrip("\r\n").split("\t") if "\t" in line else line.split()
        # Quotes come second, since a log that quotes nothing may hold a visitor's stray one.
        if len(cells) != len(names):
            cells = cells_of(line.strip(), "\t" if "\t" in line else " ")
        if len(cells) != len(names):
            return None
        return build({field: cells[number].strip('"') for field, number in columns.items()})

    return parse
