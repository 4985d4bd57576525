from turnmill.corpus.records import Dialogue
from turnmill.corpus.sampling import sample, sampler_of, stable_hash, uniform


def test_the_draws_never_change():
    assert stable_hash("a", 1) == 9936029452194164873
    assert uniform("a", 1) == 9936029452194164873 / 2**64
    assert sampler_of("abcdefgh").draw("key", 3, count=4) == list("ecda")


def test_a_new_item_changes_only_the_draws_that_it_wins():
    few, more = sampler_of("abcdefgh"), sampler_of("abcdefghi")
    assert all(more.draw(key) in (few.draw(key), ["i"]) for key in range(200))


def test_a_sample_does_not_depend_on_the_order():
    dialogues = [Dialogue(str(number), ()) for number in range(50)]
    assert sample(dialogues, 5) == sample(reversed(dialogues), 9)[:5]
