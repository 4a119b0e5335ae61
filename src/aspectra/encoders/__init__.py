"""Pretrained transformers, from a hub name or a folder, on ONNX Runtime."""
