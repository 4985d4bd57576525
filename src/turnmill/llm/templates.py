"""Prompts and role-play material, from a workspace's Jinja templates."""

import json
import re
from itertools import permutations
from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader, StrictUndefined, TemplateError
from jinja2.sandbox import SandboxedEnvironment

from turnmill import prompts
from turnmill.domains.pack import Pack
from turnmill.errors import TurnmillError
from turnmill.llm.records import Prompt

PACKAGED = Path(prompts.__file__).parent


def as_data(value: Any) -> str:
    """One line of JSON, in which neither a tag nor a chat template's marker can stand."""
    text = json.dumps(value, ensure_ascii=False).replace("<", "\\u003c").replace(">", "\\u003e")
    return text.replace("[INST]", "\\u005bINST]").replace("[/INST]", "\\u005b/INST]")


def as_cell(text: str) -> str:
    """Text that stays text in a Markdown table or list."""
    return re.sub(r"([|<>\[\]*`\\])", r"\\\1", " ".join(text.split()))


def unread_prompts(folder: Path) -> list[str]:
    """Files that are named like prompts but that no step asks for, so edits to them do nothing."""
    files = (each for part in ("system", "user") for each in folder.glob(f"*.{part}.jinja"))
    return sorted(each.name for each in files if not (PACKAGED / each.name).exists())


class Templates:
    """A template that the folder lacks is taken from the package."""

    def __init__(self, pack: Pack, folder: Path | None = None) -> None:
        self.pack = pack
        self._jinja = SandboxedEnvironment(
            loader=FileSystemLoader([folder or PACKAGED, PACKAGED], encoding="utf-8-sig"),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._jinja.filters |= {"data": as_data, "cell": as_cell}
        asked = list(pack.script.ask)[:3] if pack.script else []
        self._jinja.globals |= {"pack": pack, "orders": list(permutations(asked)) if asked else []}

    def has(self, name: str) -> bool:
        return f"{name}.jinja" in self._jinja.list_templates()

    def text(self, name: str, **values: Any) -> str:
        try:
            return self._jinja.get_template(f"{name}.jinja").render(values).strip()
        except (TemplateError, TypeError, UnicodeDecodeError) as error:
            raise TurnmillError(f"Cannot render prompts/{name}.jinja: {error}.") from None

    def prompt(self, name: str, **values: Any) -> Prompt:
        """Each prompt is two templates: the instructions, and the material."""
        return Prompt(self.text(f"{name}.system", **values), self.text(f"{name}.user", **values))
