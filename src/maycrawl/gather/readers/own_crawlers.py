"""The [[crawler]] tables of maycrawl.toml, which add to the catalogue or override it."""

from maycrawl.catalogue.entries import PURPOSES, Entry, catalogue_of
from maycrawl.catalogue.lookup import is_token
from maycrawl.gather.readers.toml_tables import Table, TableReader
from maycrawl.protocol.dialects import DIALECTS

_KEYS = (
    "token",
    "purpose",
    "operator",
    "cost",
    "dialect",
    "falls-back-to",
    "reads-star",
    "obeys-robots",
)
_UNKNOWN = Entry(
    token="",
    operator="Unknown",
    purpose="",
    dialect="rfc9309",
    falls_back_to="",
    obeys_star="yes",
    obeys_robots="yes",
    crawl_delay="unknown",
    replaced_by="",
    cost="It stays away",
    source_url="",
    source_kind="",
    note="",
    weight="major",
    since="0",
)


def own_crawlers(data: Table, reader: TableReader) -> list[Entry]:
    built_in, found = catalogue_of().entries, dict[str, Entry]()
    for number, table in enumerate(reader.tables(data, "crawler")):
        reader.table = ("crawler", number)
        reader.only(table, _KEYS)
        token = (reader.string(table, "token") or "").strip()
        if not is_token(token):
            reader.fail("token", 'give the name that it answers to, such as token = "NewBot".')
        if token.lower() in found:
            reader.fail("token", f"{token} is described twice.")
        base = built_in.get(token.lower()) or _UNKNOWN._replace(token=token)
        found[token.lower()] = _described(base, table, reader)
    reader.table = ("", 0)
    return list(found.values())


def _described(base: Entry, table: Table, reader: TableReader) -> Entry:
    """What the table leaves out stays as it was."""
    purpose = reader.string(table, "purpose") or base.purpose
    if not purpose:
        reader.fail("token", f'say what {base.token} is for, such as purpose = "ai-training".')
    fallbacks = reader.strings(table, "falls-back-to")
    if not all(is_token(name) and " " not in name for name in fallbacks):
        reader.fail("falls-back-to", 'falls-back-to takes tokens, such as ["Googlebot"].')
    reads_star, obeys = (reader.flag(table, key) for key in ("reads-star", "obeys-robots"))
    if reads_star is False and obeys is None:  # only one that obeys is taken to skip *
        obeys = True
    return base._replace(
        purpose=reader.one_of(purpose, "purpose", PURPOSES),
        operator=reader.string(table, "operator") or base.operator,
        cost=(reader.string(table, "cost") or base.cost).rstrip("."),
        dialect=reader.one_of(reader.string(table, "dialect") or base.dialect, "dialect", DIALECTS),
        falls_back_to=" ".join(fallbacks) if "falls-back-to" in table else base.falls_back_to,
        obeys_star=_word(reads_star) or base.obeys_star,
        obeys_robots=_word(obeys) or base.obeys_robots,
        source_url=reader.path,
        source_kind="own",
        weight="major" if base.is_minor else base.weight,
        since="0",
    )


def _word(flag: bool | None) -> str | None:
    return None if flag is None else "yes" if flag else "no"
