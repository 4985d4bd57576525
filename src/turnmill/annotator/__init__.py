"""The neural annotator, which learns label layers and predicts them. Start with `predict.py`."""
