"""Rewrite the table of kinds in `docs/privacy.md` from `personal/data/kinds.yaml`."""

import re
from pathlib import Path

from turnmill.personal.kinds import KINDS, Kind

PAGE = Path(__file__).parents[1] / "docs" / "privacy.md"


def rendered(page: str) -> str:
    usual = Kind("").becomes
    rows = "".join(
        f"| `{name}` | {kind.about} |{'' if kind.becomes == usual else f' {kind.becomes}'} |\n"
        for name, kind in KINDS.items()
    )
    return re.sub(r"(\| Kind \| What counts .*\n.*\n)(?:\|.*\n)*", lambda old: old[1] + rows, page)


if __name__ == "__main__":
    PAGE.write_text(rendered(PAGE.read_text("utf-8")), "utf-8")
