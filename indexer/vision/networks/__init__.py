"""The pretrained networks: fetched once, converted to ONNX, and run without PyTorch."""
