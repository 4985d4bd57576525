"""The neural annotator, which learns label layers and predicts them.

Start with `predict.py`. `model/` is the network and its folder, `decoding/` turns scores into
labels, `state/` follows the slots through a dialogue, and `training/` learns all three.
"""
