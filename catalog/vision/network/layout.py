"""The files of a model folder, named as on Hugging Face."""

WEIGHTS = "model.safetensors"
IMAGE_GRAPH = "onnx/vision_model.onnx"
TEXT_GRAPH = "onnx/text_model.onnx"
CONFIG_FILES = (
    "config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
)
