from random import Random

import pytest

from devtools.backbones import quick_settings
from tests.annotator.labels import dialogue, given, spanned, system, user
from turnmill.annotator.settings import TrainSettings
from turnmill.annotator.training.report import SCORES, summary
from turnmill.annotator.training.train import train
from turnmill.corpus.records import Turn
from turnmill.domains.pack import load_pack
from turnmill.storage import write_json

CITIES = ["兰州", "银川", "南昌", "福州", "桂林", "太原"]
DAYS = ["明天", "后天", "周三", "周六"]


def booking(seed, **fields):
    """A call in a language small enough for a tiny model to master."""
    rng = Random(seed)
    (first, city), day = rng.sample(CITIES, 2), rng.choice(DAYS)
    hours, pick = rng.sample(["08:15", "11:30", "21:40"], 2), rng.randrange(2)
    calm, start, select = given("anomaly"), given("stage", "start"), given("stage", "select")
    hello = "您好。请问去哪里？"
    asked = (spanned(hello, "question", "", "请问去哪里？"), given("act", "ask"))
    options = [{"hour": hours[0], "fare": "600元"}, {"hour": hours[1], "fare": "450元"}]
    about = f"{city}站票价九十"
    facts = (
        spanned(about, "entity", "station", f"{city}站", "e"),
        spanned(about, "triple", "fee", "九十", "e"),
    )
    known = {"destination": city, "departure_time": day}
    chosen = known | {"departure_time": day + hours[pick], "price": options[pick]["fare"]}
    return dialogue(
        Turn("system", hello, (*asked, given("control", "style", "warm"))),
        user(f"{day}去{first}", calm, start, **known | {"destination": first}),
        Turn("system", "好的", (given("act", "agree"), given("question"))),
        user(f"改去{city}", given("anomaly", "alter", "alter_destination"), start, **known),
        system(f"有{hours[0]}，600元；{hours[1]}，450元", *options),
        user(f"要第{'一二'[pick]}班", calm, select, **chosen),
        Turn("system", about, facts),
        id=str(seed),
        **fields,
    )


@pytest.fixture(scope="session")
def bookings():
    return booking


@pytest.fixture(scope="session")
def quick(tmp_path_factory):
    return quick_settings(tmp_path_factory.mktemp("quick"))


@pytest.fixture(scope="session")
def model(tmp_path_factory, quick):
    folder = tmp_path_factory.mktemp("model")
    settings = TrainSettings(**quick | {"max_characters": 16_000, "batch_characters": 120})
    examples, held = list(map(booking, range(200))), list(map(booking, range(200, 230)))
    report = train(examples, held, load_pack("airline"), settings, folder)
    write_json(folder / SCORES, summary([report]))
    return folder
