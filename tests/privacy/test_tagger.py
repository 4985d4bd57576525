import subprocess
import sys
from random import Random

import numpy as np

from scripts.tagger.markup import PERSONAL, TAGS, Segment, parse, read_calls
from tests.privacy.talk import said
from turnmill.personal.values import random_value
from turnmill.privacy.tagger import model
from turnmill.privacy.tagger.model import CARD, Tagger, tagger

CALLS = [
    [("请问您怎么称呼", "system"), ("我叫覃立峰，住翠湖花园6栋1803", "user")],
    [("it's marcus okonkwo at fourteen larch close", "user")],
    [("", "user"), ("Two Ralph Lauren shirts, please", "user")],
    [],
]


def personal(scores):
    return [{turn: each.personal for turn, each in found.items()} for found in scores]


def test_a_dialogue_is_read_the_same_whatever_is_read_with_it():
    alone = [tagger().score([each], 0)[0] for each in CALLS]
    np.testing.assert_equal(personal(tagger().score(CALLS, 0)), personal(alone))


def test_batches_in_floats_as_on_a_gpu_agree_with_int8():
    batched = personal(Tagger(batch=8).score(CALLS, 0))
    for ours, theirs in zip(personal(tagger().score(CALLS, 0)), batched, strict=True):
        assert all(np.allclose(ours[turn], theirs[turn], atol=0.15) for turn in ours)


def test_windows_leave_no_seam(private, monkeypatch):
    monkeypatch.setattr(model, "WINDOW", 37)
    texts = ["请问还有别的问题吗", "帮我老婆李秀英也查一下话费"] * 20
    assert not any("秀英" in each for each in said(private, *texts))


def test_800_names_in_one_turn_all_go(private):
    names = [random_value("name", Random(seed)) for seed in range(800)]
    text = said(private, "乘机人都是谁", "，".join(names))[1]
    assert sum(old == new for old, new in zip(names, text.split("，"), strict=True)) < 16


def test_it_ships_within_40_mb_and_runs_without_pytorch_or_telemetry(tmp_path):
    assert sum(each.stat().st_size for each in CARD.parent.iterdir()) < 40e6
    code = (
        "import sys; from turnmill.api import Dialogue, Turn, apply\n"
        "[done] = apply('anonymize', [Dialogue('1', (Turn('user', '帮我老婆李秀英查一下'),))])\n"
        "assert '李秀英' not in done.turns[0].text and 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, env={"HOME": str(tmp_path)})
    # With telemetry on, ONNX Runtime stores an id for the machine there.
    assert not list(tmp_path.iterdir())


def test_the_training_calls_are_well_marked(pytestconfig):
    assert parse("mr {name:lee} ok") == [
        Segment("", "mr "),
        Segment("name", "lee"),
        Segment("", " ok"),
    ]
    files = (pytestconfig.rootpath / "scripts/tagger/calls").glob("*.txt")
    calls = [call for file in files for call in read_calls(file)]
    segments = [each for call in calls for line in call for each in line.segments]
    assert len(calls) > 3000 and list(PERSONAL) == tagger().tags
    assert all(each.tag in ("", *TAGS) and not set("{}") & set(each.text) for each in segments)
