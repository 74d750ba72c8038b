"""A SigLIP checkpoint with random weights, small enough to build in a moment."""

import json

import numpy as np
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

WIDTH, HEADS, LAYERS, SIDE, PATCH, TOKENS = 64, 2, 2, 32, 8, 8
WORDS = ["<unk>", "</s>", "red", "dress"]


def write_tiny_model(folder, seed=0):
    """Like SigLIP 2's, its tokenizer keeps capitals and states no real length."""
    folder.mkdir(exist_ok=True)
    rng = np.random.default_rng(seed)
    weights = {}
    for name, shape in _shapes().items():
        is_gain = "norm" in name and name.endswith("weight")
        weights[name] = rng.normal(is_gain, 0.1, shape).astype(np.float32)
    save_file(weights, folder / "model.safetensors")

    tower = {"num_attention_heads": HEADS, "num_hidden_layers": LAYERS}
    configs = {
        "config": {
            "text_config": tower | {"max_position_embeddings": TOKENS},
            "vision_config": tower,
        },
        "tokenizer_config": {"model_max_length": 10**30, "pad_token": "</s>"},
        "preprocessor_config": {
            "size": {"height": SIDE, "width": SIDE},
            "image_mean": [0.5] * 3,
            "image_std": [0.5] * 3,
            "rescale_factor": 1 / 255,
            "resample": 3,
        },
    }
    for name, config in configs.items():
        (folder / f"{name}.json").write_text(json.dumps(config))
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def _shapes():
    square, widen, narrow, norm = (WIDTH, WIDTH), (2 * WIDTH, WIDTH), (WIDTH, 2 * WIDTH), (WIDTH,)
    layer = {f"self_attn.{part}_proj": square for part in ("q", "k", "v", "out")}
    layer |= {"layer_norm1": norm, "layer_norm2": norm, "mlp.fc1": widen, "mlp.fc2": narrow}
    with_bias = {
        f"{tower}_model.encoder.layers.{index}.{name}": shape
        for tower in ("text", "vision")
        for index in range(LAYERS)
        for name, shape in layer.items()
    } | {
        "text_model.final_layer_norm": norm,
        "text_model.head": square,
        "vision_model.embeddings.patch_embedding": (WIDTH, 3, PATCH, PATCH),
        "vision_model.post_layernorm": norm,
        "vision_model.head.attention.out_proj": square,
        "vision_model.head.layernorm": norm,
        "vision_model.head.mlp.fc1": widen,
        "vision_model.head.mlp.fc2": narrow,
    }
    return {
        **{f"{name}.weight": shape for name, shape in with_bias.items()},
        **{f"{name}.bias": shape[:1] for name, shape in with_bias.items()},
        "text_model.embeddings.token_embedding.weight": (len(WORDS), WIDTH),
        "text_model.embeddings.position_embedding.weight": (TOKENS, WIDTH),
        "vision_model.embeddings.position_embedding.weight": ((SIDE // PATCH) ** 2, WIDTH),
        "vision_model.head.probe": (1, 1, WIDTH),
        "vision_model.head.attention.in_proj_weight": (3 * WIDTH, WIDTH),
        "vision_model.head.attention.in_proj_bias": (3 * WIDTH,),
    }


def change_config(folder, name, **changes):
    path = folder / f"{name}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
