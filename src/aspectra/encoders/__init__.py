"""Pretrained transformers, from a hub name or a folder, on ONNX Runtime."""

import os

# ONNX Runtime reports to its makers unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
