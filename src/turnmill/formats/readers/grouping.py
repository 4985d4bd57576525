"""Which rows of a table are one call: by an id, a chain of replies, or their two ends."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from turnmill.errors import TurnmillError
from turnmill.formats import limits
from turnmill.formats.chunks import BadRecord, Options
from turnmill.formats.header import Header, Row, Rows, as_id, body_rows
from turnmill.formats.readers.messages import meaning
from turnmill.formats.readers.sittings import Grouping
from turnmill.formats.speakers import read_label
from turnmill.formats.words import fold, header_word, listed

NAME_THE_ID = (
    "name it in the source's `columns.id`; `turnmill inspect FILE` suggests one. "
    'Only if the whole table is one call, set that to "".'
)
# More speakers than this, with no role in their labels, are not those of one call.
MOST_SPEAKERS = 4
# An export may repeat a few of its messages.
UNIQUE_SHARE = 0.75

Cells = Sequence[str]


@dataclass(frozen=True)
class Table:
    rows: Rows
    header: Header
    id: Callable[[Cells], str]
    grouping: Grouping = "other"
    marked: bool = False
    """Its layout or its marks say who speaks, or that nobody does."""

    def body(self) -> Iterator[Row]:
        return body_rows(self.rows, self.header)


def good_rows(rows: Rows, header: Header) -> Iterator[Cells]:
    return (cells for _, cells in body_rows(rows, header) if not isinstance(cells, BadRecord))


def side_of(cells: Cells, header: Header) -> str:
    """`user` or `system`, where the row itself says so."""
    roles = header.layout.roles if header.layout else {}
    word = header.cell(cells, "role") or header.cell(cells, "speaker")
    means = ((meaning(kind, cells[place]), cells[place]) for kind, place in header.marks)
    marked = (read_label(cell).role if each == "speaker" else each for each, cell in means)
    told = [roles.get(fold(word)), read_label(word).role, *marked]
    return next((each for each in told if each in ("user", "system")), "") or ""


def _by_ends(header: Header) -> Callable[[Cells], str]:
    senders = [n for n, cell in enumerate(header.cells) if header_word(cell) in listed("senders")]

    def id(cells: Cells) -> str:
        sender = cells[senders[0]] if senders else header.cell(cells, "speaker")
        ends = {"user": sender, "system": header.cell(cells, "to")}
        # By the customer alone, since several agents may answer.
        return ends.get(side_of(cells, header)) or " ".join(sorted(ends.values()))

    return id


def _by_replies(rows: Rows, header: Header, own: int) -> Callable[[Cells], str]:
    """A chain goes by its first message. Another customer who joins it starts their own."""

    def number(cell: str) -> str:
        return as_id(cell).removesuffix(".0")  # as pandas writes a column with gaps

    links = {
        number(cells[own]): (
            number(header.cell(cells, "reply to")),
            header.cell(cells, "speaker") if side_of(cells, header) == "user" else "",
        )
        for cells in good_rows(rows, header)
    }
    chains: dict[str, str] = {}
    customers: dict[str, str] = {}
    for message in links:
        path: dict[str, None] = {}
        while message in links and message not in chains and message not in path:
            path[message] = None
            message = links[message][0]
        chain = chains.get(message, message)
        for each in reversed(path):
            customer, chain = links[each][1], chain or each
            if customer and customers.setdefault(chain, customer) != customer:
                chain, customers[each] = each, customer
            chains[each] = chain
    return lambda cells: chains.get(number(cells[own]), "")


def _is_unique(sample: list[Cells], place: int) -> bool:
    values = {as_id(cells[place]) for cells in sample} - {""}
    return len(sample) > 2 and len(values) > UNIQUE_SHARE * len(sample)


def _could_be_id(sample: list[Cells], place: int, header: Header) -> bool:
    """Not so if it never changes, never repeats, or only goes with the speaker."""
    values, name = {cells[place] for cells in sample}, header.cells[place]
    is_detail = "." in name and not fold(name).endswith("id")
    if is_detail or {each.lower() for each in values} <= {"true", "false", ""}:
        return False
    pairs = {(c[place], header.cell(c, "speaker"), side_of(c, header)) for c in sample}
    return 1 < len(values) < len(sample) and (len(pairs) > len(values) or bool(header.sides))


def _is_one_call(sample: list[Cells], header: Header) -> bool:
    if header.layout and header.layout.entries.get("recording"):
        return True
    texts = [header.cell(cells, "text") for cells in sample]
    numbers = [number for cells in sample if (number := header.cell(cells, "order"))]
    if len(set(numbers)) < len(numbers) or (len(texts[0]) > 4 and texts[0] in texts[1:]):
        return False
    labels = {header.cell(cells, "speaker") for cells in sample}
    customers = {header.cell(c, "speaker") for c in sample if side_of(c, header) == "user"}
    unnamed = {label for label in labels if not read_label(label).role}
    if len(unnamed) > MOST_SPEAKERS or len(customers & unnamed) > 1:
        return False
    # In one recording, no speaker's offsets start again.
    if header.word("time") in listed("offsets"):
        starts = [(header.cell(c, "speaker"), header.cell(c, "time")) for c in sample]
        if all(start.replace(".", "", 1).isdecimal() for _, start in starts):
            own = [[float(start) for who, start in starts if who == label] for label in labels]
            return all(each == sorted(each) for each in own)
    known = {*header.columns.values(), *(place for _, place in (*header.sides, *header.marks))}
    known.update(place for place, c in enumerate(header.cells) if fold(c) in listed("ends"))
    unknown = (place for place in range(len(header.cells)) if place not in known)
    return not any(
        _could_be_id(sample, place, header) or (header.sides and _is_unique(sample, place))
        for place in unknown
    )


def _by_id(rows: Rows, header: Header) -> Table:
    word = header.word("id")
    kinds: tuple[Grouping, ...] = ("ticket", "session", "chat")
    return Table(
        rows, header, header.id, next((k for k in kinds if word in listed(f"{k} ids")), "other")
    )


def _shared_id(sample: list[Cells], header: Header) -> int | None:
    """The best id that rows share. `Conversations thread ID` is one, for it ends like one."""
    words = [header_word(cell) for cell in header.cells]
    sure = (*listed("id.1"), *listed("id.2"))
    ranks = {
        place: listed("id").get(word, len(listed("id")))
        for place, word in enumerate(words)
        if (word in listed("id") or word.endswith(sure)) and not _is_unique(sample, place)
        if any(cells[place] for cells in sample)
    }
    return min(ranks, key=ranks.__getitem__, default=None)


def group_rows(rows: Rows, header: Header, options: Options) -> Table:
    """Refuses a table in which it is unknown where one call ends."""
    if "id" in options.columns or (
        "id" in header.columns and header.word("id") not in listed("own ids")
    ):
        return _by_id(rows, header)
    sample = list(islice(good_rows(rows, header), limits.DIALOGUE_TURNS))
    place = header.columns.get("id")
    if not sample or (place is not None and (header.sides or not _is_unique(sample, place))):
        return _by_id(rows, header)
    columns = {kind: each for kind, each in header.columns.items() if kind != "id"}
    if (shared := _shared_id(sample, header)) is not None:
        return _by_id(rows, replace(header, columns=columns | {"id": shared}))
    header = replace(header, columns=columns)
    owns = [n for n, cell in enumerate(header.cells) if header_word(cell) in listed("message id")]
    message = columns.get("message id", owns[0] if owns else None)
    if message is not None and any(header.cell(cells, "reply to") for cells in sample):
        return Table(rows, header, _by_replies(rows, header, message), "ticket")
    if "to" in columns and all(header.cell(cells, "to") for cells in sample):
        return Table(rows, header, _by_ends(header), "chat")
    if not _is_one_call(sample, header):
        raise TurnmillError(f"No column is known as the call's id: {NAME_THE_ID}")
    return Table(rows, header, header.id, "chat")
