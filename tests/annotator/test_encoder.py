import pytest
import torch
from transformers import MPNetConfig, MPNetModel

from devtools.backbones import tiny_backbone
from turnmill import int8, ml
from turnmill.annotator.model.encoder import WINDOW, Encoder, halving, pretrained
from turnmill.errors import TurnmillError

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tiny_backbone(tmp_path_factory.mktemp("backbone"))
    backbone, _, tokenizer = pretrained(str(folder), 0, torch.float32)
    return Encoder(backbone, tokenizer).eval()


def states(encoder, *texts):
    return encoder([each.ids for each in encoder.tokenize(texts)], CPU).detach()


def test_a_long_turn_is_windowed_and_not_cut(encoder):
    text = "".join(chr(0x4E00 + n) for n in range(6 * WINDOW + 5))
    whole, changed = states(encoder, text), states(encoder, text[:-1] + "好")
    assert len(whole) == len(text)
    assert torch.equal(whole[:WINDOW], changed[:WINDOW])
    assert not torch.allclose(whole[-1], changed[-1], atol=0.1)


@pytest.mark.parametrize("packed", [False, True])
def test_a_turn_reads_the_same_in_any_batch(encoder, packed):
    texts = ["好", "明天去兰州", "请问从哪里出发" * 30, "对的"]
    alone = torch.cat([states(encoder, text) for text in texts])
    encoder.training = packed
    together = states(encoder, *texts)
    encoder.training = False
    assert torch.allclose(alone, together, atol=1e-5)


@pytest.mark.parametrize(
    ("text", "count"), [("", 1), ("。", 1), ("好的。", 2), ("[SEP]", 5), ("😀好", 2)]
)
def test_every_text_has_tokens_within_it(encoder, text, count):
    [tokens] = encoder.tokenize([text])
    assert len(tokens.ids) == count
    assert tokens.ends[-1] <= len(text)


def test_reading_with_fewer_layers_is_reading_with_the_first_ones(encoder):
    backbone, _, tokenizer = pretrained(encoder.backbone.name_or_path, 1, torch.float32)
    ids = [each.ids for each in encoder.tokenize(["明天去兰州"])]
    expected = Encoder(backbone, tokenizer).eval()(ids, CPU)
    assert torch.equal(encoder(ids, CPU, layers=1), expected)
    assert not torch.equal(encoder(ids, CPU), expected)


def test_running_out_of_memory_halves_the_batch():
    def work(batch):
        if sum(batch) > 10:
            raise torch.OutOfMemoryError
        return batch

    assert halving(work, [1, 2, 3, 4, 5, 6]) == [[1, 2, 3], [4], [5], [6]]
    with pytest.raises(TurnmillError, match="too little memory"):
        halving(work, [1, 11])


@pytest.mark.parametrize("decoder", [False, True])
def test_int8_is_near_fp32_and_the_same_to_the_bit_in_any_batch(tmp_path, monkeypatch, decoder):
    monkeypatch.setattr(int8, "FEWEST_WEIGHTS", 0)
    backbone, _, tokenizer = pretrained(str(tiny_backbone(tmp_path, decoder)), 0, torch.float32)
    encoder = Encoder(backbone, tokenizer).eval()
    texts = ["好", "明天去兰州", "请问从哪里出发" * 30, "对的", "后天到太原"]
    exact = states(encoder, *texts)
    together = states(int8.to_int8(encoder), *texts)
    assert 0 < (together - exact).norm() < 0.02 * exact.norm()
    assert torch.equal(together, torch.cat([states(encoder, text) for text in texts]))
    encoder.training = True
    assert (states(encoder, *texts) - together).norm() < 0.01 * exact.norm()


def test_int8_keeps_the_distances_and_the_padding_of_mpnet():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}
    config = MPNetConfig(vocab_size=20, num_hidden_layers=2, initializer_range=0.1, **sizes)
    network = MPNetModel(config).eval().requires_grad_(False)
    network.encoder.relative_attention_bias.weight.normal_(std=3)
    ids = torch.tensor([[0, 5, 6, 7, 8, 2], [0, 9, 2, 1, 1, 1]])
    exact = network(ids, ids != 1).last_hidden_state
    rounded = int8.to_int8(network)(ids, ids != 1).last_hidden_state
    assert 0 < (rounded - exact).norm() < 0.02 * exact.norm()
    assert torch.equal(network(ids[:1]).last_hidden_state, rounded[:1])


def test_a_gpu_that_cannot_run_is_passed_over(monkeypatch, capsys):
    def fail(*_, **__):
        raise RuntimeError("CUDA error: no kernel image is available\nand advice")

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", fail)
    monkeypatch.setattr(ml, "_gpu_fault", ml._gpu_fault.__wrapped__)
    assert ml.pick_device() == CPU
    assert "(CUDA error: no kernel image is available), so the CPU" in capsys.readouterr().err
    with pytest.raises(TurnmillError, match=r"set to cuda, but .* cannot use this GPU"):
        ml.pick_device("cuda")


def test_bf16_is_off_where_pytorch_keeps_to_avx2(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True})
    for capability, expected in (("AVX512", True), ("AVX2", False)):
        monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda c=capability: c)
        assert ml.has_bf16(CPU) is expected


def test_a_folder_with_no_backbone_is_named(tmp_path):
    with pytest.raises(TurnmillError, match="Cannot load the backbone"):
        pretrained(str(tmp_path), 0, torch.float32)
