import json
from random import Random

import numpy as np
import pytest

from tests.workspaces import make_workspace, plant, talk
from turnmill import api
from turnmill.annotator.dialogue.clustering import cluster
from turnmill.annotator.dialogue.passages import request_of
from turnmill.annotator.dialogue.phrases import name_groups
from turnmill.annotator.dialogue.topic_reviews import TopicChange, current_topics, review_topics
from turnmill.audit.marks import mark
from turnmill.corpus.records import layer, note
from turnmill.corpus.shards import stream
from turnmill.errors import TurnmillError
from turnmill.tasks.runner import run_stage

WANTS = ["申请退款退货", "查询快递物流", "开具发票抬头", "修改账户密码"]


def calls(want, count=20):
    tails = Random(want).sample([chr(0x5C00 + n) for n in range(200)], count)
    return [talk("请讲", "你好", "在的", f"{want}，{want}，{x}", id=want + x) for x in tails]


def topics(dialogues):
    return {each.id: label.name for each in dialogues for label in layer(each, "topic")}


@pytest.mark.parametrize("count", [3, 7, 15])
def test_the_number_of_clusters_is_found(count):
    rng = np.random.default_rng(count)
    truth = np.arange(30 * count) % count
    found = cluster(rng.normal(size=(count, 64))[truth] + rng.normal(size=(len(truth), 64)))
    assert len(set(found)) == len(set(zip(found, truth, strict=True))) == count


def test_a_name_is_of_recurring_phrases_and_is_never_taken():
    groups = [["I lost my card, says Ann", "help, I lost my card"], ["one"], ["two"]]
    assert name_groups(groups, taken=["other"]) == ["lost my card", "other (2)", "other (3)"]


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_few_dialogues_make_one_topic(quick, count):
    params = {"topics": {"encoder": quick["backbone"]}}
    done = list(api.apply("topics", [talk("请讲", "你好"), *calls(WANTS[0], count)], params=params))
    assert len(topics(done)) == count
    assert len(set(topics(done).values())) == min(count, 1)


def test_apply_names_each_topic_and_gives_a_typical_request(quick):
    source = [each for want in WANTS for each in calls(want)]
    done = list(api.apply("topics", source, params={"topics": {"encoder": quick["backbone"]}}))
    assert len(set(topics(done).values())) == len(WANTS)
    for each in done:
        [label] = layer(each, "topic")
        assert label.name[:2] in each.id
        assert note(label, "typical").startswith(each.id[:-1])


def test_a_build_keeps_old_topics_and_marks_new_ones(tmp_path, quick):
    params = {"topics": {"enabled": True, "encoder": quick["backbone"]}}
    workspace = make_workspace(tmp_path, params)

    def build(wants):
        plant(workspace, "screen", [each for want in wants for each in calls(want)])
        run_stage(workspace, "train")
        run_stage(workspace, "annotate")
        catalogue = json.loads((tmp_path / "data/topics/topics.json").read_text())
        return topics(stream(workspace.shards("annotate"))), catalogue["new"]

    first, new = build(WANTS[:3])
    assert len(new) == 3
    assert len(first) > 50
    second, new = build(WANTS)
    assert first.items() <= second.items()
    assert new == list({name for key, name in second.items() if key.startswith(WANTS[3])})
    assert build(WANTS) == (second, new)


def test_a_topic_stops_quoting_what_has_gone_or_is_marked(tmp_path, quick):
    params = {"topics": {"enabled": True, "encoder": quick["backbone"]}}
    workspace = make_workspace(tmp_path, params)
    source = [each for want in WANTS for each in calls(want)]

    def build():
        plant(workspace, "screen", source)
        run_stage(workspace, "train")
        run_stage(workspace, "annotate")
        return current_topics(tmp_path)

    first, second, *_ = build()
    source = [each for each in source if request_of(each) != first.typical]
    mark(workspace, [second.name.split(", ")[0]])
    after = build()
    assert (after[0].name, after[1].ids) == (first.name, second.ids)
    assert after[0].typical in set(map(request_of, source))
    assert after[1].name != second.name


def test_the_next_build_applies_a_review_of_the_topics(tmp_path, quick):
    params = {"topics": {"enabled": True, "encoder": quick["backbone"]}}
    workspace = make_workspace(tmp_path, params)
    plant(workspace, "screen", [each for want in WANTS for each in calls(want)])
    run_stage(workspace, "train")

    def build():
        run_stage(workspace, "annotate")
        return {d.id: e for d in stream(workspace.shards("annotate")) for e in layer(d, "topic")}

    before = build()
    a, b, c, d = current_topics(tmp_path)
    seen = next(id for id, label in before.items() if label.name == c.name)
    changes = [
        TopicChange(a.ids + b.ids, " after  sales "),
        TopicChange(c.ids, accepted=True, dialogues=(seen,)),
    ]
    review_topics(tmp_path, changes, str.upper)
    [file] = (tmp_path / "reviews/topics").iterdir()
    assert not any(each.name in file.read_text() for each in (a, b, d))
    listed = [(each.name, len(each.ids), each.accepted) for each in current_topics(tmp_path)]
    assert listed == [("AFTER SALES", 2, False), (c.name, 1, True), (d.name, 1, False)]
    after, renamed = build(), dict.fromkeys((a.name, b.name), "AFTER SALES")
    assert all(after[id].name == renamed.get(old.name, old.name) for id, old in before.items())
    assert [id for id, label in after.items() if label.origin == "reviewed"] == [seen]

    review_topics(tmp_path, [TopicChange(c.ids, accepted=False)], str)
    assert not any(each.accepted for each in current_topics(tmp_path))
    with pytest.raises(TurnmillError, match="No such topic"):
        review_topics(tmp_path, [TopicChange(("gone",), "x")], str)
