import torch

from tests.annotator.labels import user
from turnmill.annotator.model.encoder import Encoder, pretrained
from turnmill.annotator.predict import annotate, load_model
from turnmill.annotator.settings import AnnotateSettings, TrainSettings
from turnmill.annotator.training.examples import unlabelled
from turnmill.annotator.training.thinning import thin
from turnmill.annotator.training.train import train
from turnmill.corpus.records import is_labelled
from turnmill.domains.pack import load_pack


@torch.no_grad()
def test_units_that_repeat_others_go_at_little_cost(quick):
    backbone, config, tokenizer = pretrained(quick["backbone"], 0, torch.float32)
    half = config.intermediate_size // 2
    for layer in backbone.encoder.layer:
        wide, out = layer.intermediate.dense, layer.output.dense
        wide.weight.normal_(std=0.3)
        wide.weight[half:], wide.bias[half:] = wide.weight[:half], wide.bias[:half]
        out.weight.normal_()
        out.weight[:, half:] = out.weight[:, :half] / 10
    encoder = Encoder(backbone, tokenizer)
    unseen = [each.ids for each in encoder.tokenize(["后天去桂林"])]
    before = encoder(unseen, backbone.device)
    thin(encoder, [user("明天去兰州")], half)
    assert backbone.encoder.layer[0].output.dense.weight.shape[1] == half
    assert (encoder(unseen, backbone.device) - before).norm() < 0.02 * before.norm()


def test_a_thin_network_is_stored_and_opens(quick, bookings, tmp_path):
    settings = TrainSettings(**quick | {"units": 8, "max_characters": 300})
    train(list(map(bookings, range(5))), [], load_pack("airline"), settings, tmp_path)
    network = load_model(tmp_path, AnnotateSettings()).network
    assert network.encoder.backbone.config.intermediate_size == 8
    [done] = annotate([unlabelled(bookings(9))], tmp_path)
    assert is_labelled(done.turns[1], "stage")
