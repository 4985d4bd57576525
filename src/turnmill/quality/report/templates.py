"""The templates of the report's pages, which show all that they are given as text."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from turnmill.quality.wording import FILTERS

TEMPLATES = Path(__file__).parent / "data"
TITLES = {
    "all": "All",
    "real": "Real",
    "crowd": "Role-played",
    "llm": "Model-written",
    "simulated": "Simulated",
    "last_release": "Last release",
}


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= FILTERS
    environment.globals["titles"] = TITLES
    return environment


def template(name: str) -> Template:
    return _environment().get_template(name)
