"""Writes `params.yaml` from the settings classes, so that the file is its own reference."""

import textwrap
from collections.abc import Iterator

import yaml

from turnmill.section import Section
from turnmill.settings import Params


def _lines(section: Section, indent: str) -> Iterator[str]:
    values = section.model_dump(mode="json")
    for name, field in type(section).model_fields.items():
        if not indent:
            yield ""
        comment = f"{indent}# "
        yield from textwrap.wrap(
            field.description or "", 100, initial_indent=comment, subsequent_indent=comment
        )
        if isinstance(value := getattr(section, name), Section):
            yield f"{indent}{name}:"
            yield from _lines(value, indent + "  ")
        elif name == "sources":
            sources = [each.model_dump(mode="json", exclude_defaults=True) for each in value]
            listed = yaml.safe_dump(sources, allow_unicode=True, sort_keys=False).rstrip()
            yield f"{name}:\n{textwrap.indent(listed, '  ')}"
        else:
            flow = yaml.safe_dump(
                [values[name]],
                allow_unicode=True,
                default_flow_style=True,
                width=1000,
                sort_keys=False,
            )
            yield f"{indent}{name}: {flow.strip()[1:-1]}"


def render_params(params: Params) -> str:
    header = "# The settings of this workspace. A key that you leave out takes its default."
    return "\n".join([header, *_lines(params, "")]) + "\n"
