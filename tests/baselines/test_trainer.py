from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import (
    AutoModelForCausalLM,
    BertTokenizer,
    GPT2Config,
    Qwen3Config,
)

from turnmill.baselines import trainer
from turnmill.baselines.fields import Field, FieldRequest
from turnmill.baselines.scratch import END, fix_token_vectors
from turnmill.baselines.settings import Training
from turnmill.errors import TurnmillError

SEQUENCES = [
    [Field("user", "你好"), Field("system", "您好，请讲", True)],
    [Field("user", "谢谢你啊"), Field("system", "不客气 ok", True)],
]


@pytest.fixture(scope="module")
def model():
    return trainer.start_model(SEQUENCES, Training("scratch-2x32", window=32))


@pytest.mark.parametrize("text", ["您好", "京A·12 34", "𠮷祥 😀", f"a{END}b", "Two seats , please"])
def test_any_text_survives_the_vocabulary_and_stays_text(model, text):
    assert model.decode(model.tokens(text)) == text
    assert model.end not in model.tokens(text)


@given(st.lists(st.tuples(st.text("你好谢", max_size=50), st.booleans()), max_size=8))
def test_windows_learn_each_token_once_after_its_own_context(model, parts):
    sequence = [Field("user", text, learned) for text, learned in parts]
    windows = list(trainer.windows(model, sequence))[::-1]
    learned = [token for tokens, marks in windows for token in tokens[marks].tolist()]
    assert learned == [t for field in sequence if field.learned for t in model.encode(field)[1]]
    assert all(len(tokens) <= model.window and not marks[0] for tokens, marks in windows)
    assert all(not marks[: model.window // 2].any() for _, marks in windows[1:])


def test_a_new_model_quickly_learns_to_copy_even_characters_that_it_never_wrote():
    rng, characters = Random(0), [chr(0x4E00 + number) for number in range(400)]
    usual, rare = characters[:300], characters[300:]
    names = ["".join(rng.sample(rare if n < 40 else usual, 3)) for n in range(1540)]
    sequences = [[Field("user", f"我叫{name}"), Field("state", name, True)] for name in names]
    settings = Training("scratch-2x128", epochs=1, batch_tokens=128)
    model = trainer.start_model(sequences, settings)
    fix_token_vectors(model.network)
    trainer.train(model, sequences[40:], settings)
    written = model.answer([FieldRequest(each[:1], "state") for each in sequences[:40]])
    assert sum(map(str.__eq__, written, names)) > 30


def pretrained(folder, kind):
    """Stand-ins for the default model and for the papers' GPT-2, with their kinds of tokenizer."""
    if kind == "qwen":
        tokenizer = trainer.start_model(SEQUENCES, Training("scratch-2x32")).tokenizer
        sizes = {"hidden_size": 32, "intermediate_size": 64, "head_dim": 16}
        heads = {"num_hidden_layers": 2, "num_attention_heads": 2, "num_key_value_heads": 1}
        config = Qwen3Config(vocab_size=len(tokenizer), initializer_range=0.2, **sizes, **heads)
    else:
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "user", "system", "ok"]
        tokens += ":_你好您，请讲谢啊不客气的"
        tokenizer = BertTokenizer({token: index for index, token in enumerate(tokens)})
        sizes = {"n_embd": 32, "n_layer": 2, "n_head": 2, "n_positions": 64}
        config = GPT2Config(vocab_size=len(tokens), initializer_range=0.2, **sizes)
    torch.manual_seed(0)
    AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize(
    ("kind", "lora", "reply"),
    [
        ("qwen", 0, "不客气 ok"),
        ("qwen", 4, "不客气 ok"),
        ("gpt2", 0, "不客气ok"),
        ("gpt2", 4, "不客气ok"),
    ],
)
def test_a_named_model_is_fine_tuned_whole_or_with_lora(tmp_path, kind, lora, reply):
    settings = Training(pretrained(tmp_path, kind), lora, epochs=60, learning_rate=0.01)
    model = trainer.start_model(SEQUENCES, settings)
    embeddings = model.network.get_input_embeddings().weight.clone()
    trainer.train(model, SEQUENCES, settings)
    assert model.answer([FieldRequest(s[:1], "system") for s in SEQUENCES]) == ["您好，请讲", reply]
    assert torch.equal(embeddings, model.network.get_input_embeddings().weight) == bool(lora)
    assert not any("lora" in name for name in model.network.state_dict())


def test_a_batch_gives_what_transformers_generates_for_each_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("turnmill.baselines.model.has_bf16", lambda _: False)
    model = trainer.start_model(SEQUENCES, Training(pretrained(tmp_path, "gpt2")))
    contexts = [
        [Field("user", text)] for text in ["你", "谢谢你啊您好", "请讲", "不客气", "好的啊"]
    ]

    def alone(context):
        opening, text = model.encode(context[0])
        prompt = torch.tensor([opening + text + model.tokens("system:")])
        limit, end = model.limits["system"], model.end
        tokens = model.network.generate(prompt, max_new_tokens=limit, eos_token_id=end)
        return model.decode(tokens[0, prompt.shape[1] :].tolist())

    assert model.answer([FieldRequest(c, "system") for c in contexts]) == list(map(alone, contexts))


def test_unknown_fields_are_neither_read_nor_written(model):
    plain = SEQUENCES[0][:1]
    requests = [
        FieldRequest(plain, "system"),
        FieldRequest([*plain, Field("mood", "好")], "system"),
    ]
    first, second, unlearned = model.answer([*requests, FieldRequest(plain, "mood")])
    assert (first, unlearned) == (second, None)


def test_a_context_longer_than_the_window_keeps_its_end(model):
    first, second = ([Field("user", start + "你好" * 40)] for start in ("", "谢谢"))
    assert (
        len(set(model.answer([FieldRequest(first, "system"), FieldRequest(second, "system")]))) == 1
    )


def test_a_vocabulary_of_another_language_is_refused(tmp_path):
    with pytest.raises(TurnmillError, match="lacks 100%"):
        trainer.start_model(
            [[Field("system", "我要订票", True)]], Training(pretrained(tmp_path, "gpt2"))
        )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (Training("scratch-3x100"), "multiple of 32"),
        (Training("scratch", lora=4), "LoRA adapts a pretrained model"),
        (Training("./no/such/folder"), "Cannot load the model"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(TurnmillError, match=message):
        trainer.start_model(SEQUENCES, settings)
