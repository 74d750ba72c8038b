"""The graphs, against a plain NumPy reading of the same weights."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
from PIL import Image
from safetensors.numpy import load_file, save_file
from scipy.special import softmax

from catalog.vision.model_files import model_files
from catalog.vision.network import builder, int8_products
from catalog.vision.network.graph import Graph, Linear
from catalog.vision.network.layout import IMAGE_GRAPH, NO_OVERFLOW, TEXT_GRAPH
from catalog.vision.network.towers import ImageTower, Preprocessor, TextTower, open_session
from tests.catalog.vision.tiny_model import (
    HEADS,
    LAYERS,
    PATCH,
    SIDE,
    WIDTH,
    change_config,
    write_tiny_model,
)
from tests.vision import picture


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_tiny_model(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="module")
def towers(source, tmp_path_factory):
    builder.build_towers(source, folder := tmp_path_factory.mktemp("towers"))
    return folder


class Reference:
    def __init__(self, source, tower):
        weights = load_file(source / "model.safetensors")
        self.w = {
            name.removeprefix(f"{tower}_model."): w
            for name, w in weights.items()
            if name.startswith(tower)
        }

    def linear(self, name, x):
        return x @ self.w[f"{name}.weight"].T + self.w[f"{name}.bias"]

    def norm(self, name, x):
        standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return standard * self.w[f"{name}.weight"] + self.w[f"{name}.bias"]

    def mlp(self, name, x):
        x = self.linear(f"{name}.fc1", x)
        gelu = x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))
        return self.linear(f"{name}.fc2", gelu)

    def attend(self, *parts):
        query, key, value = (part.reshape(len(part), HEADS, -1).swapaxes(0, 1) for part in parts)
        weights = softmax(query @ key.swapaxes(1, 2) / np.sqrt(WIDTH / HEADS), axis=-1)
        return (weights @ value).swapaxes(0, 1).reshape(-1, WIDTH)

    def encode(self, x):
        x = x + self.w["embeddings.position_embedding.weight"]
        for layer in (f"encoder.layers.{index}" for index in range(LAYERS)):
            normed = self.norm(f"{layer}.layer_norm1", x)
            parts = (self.linear(f"{layer}.self_attn.{part}_proj", normed) for part in "qkv")
            x = x + self.linear(f"{layer}.self_attn.out_proj", self.attend(*parts))
            x = x + self.mlp(f"{layer}.mlp", self.norm(f"{layer}.layer_norm2", x))
        return x

    def image(self, image):
        pixels = (
            np.asarray(image.resize((SIDE, SIDE), Image.BICUBIC)).transpose(2, 0, 1) / 127.5 - 1
        )
        corners = [(y, x) for y in range(0, SIDE, PATCH) for x in range(0, SIDE, PATCH)]
        patches = np.array([pixels[:, y : y + PATCH, x : x + PATCH] for y, x in corners])
        x = np.einsum("pcyx,wcyx->pw", patches, self.w["embeddings.patch_embedding.weight"])
        x = self.norm("post_layernorm", self.encode(x + self.w["embeddings.patch_embedding.bias"]))
        weights, biases = (
            np.split(self.w[f"head.attention.in_proj_{p}"], 3) for p in ("weight", "bias")
        )
        inputs = (self.w["head.probe"][0], x, x)
        parts = (i @ w.T + b for i, w, b in zip(inputs, weights, biases, strict=True))
        pooled = self.linear("head.attention.out_proj", self.attend(*parts))
        return unit((pooled + self.mlp("head.mlp", self.norm("head.layernorm", pooled)))[0])

    def text(self, tokens):
        x = self.encode(self.w["embeddings.token_embedding.weight"][tokens])
        return unit(self.linear("head", self.norm("final_layer_norm", x[-1])))


def unit(vector):
    return vector / np.linalg.norm(vector)


def test_the_float_graph_for_gpus_is_exact(source, tmp_path, monkeypatch):
    monkeypatch.setattr(builder, "gpu_providers", lambda: ["CUDAExecutionProvider"])
    builder.build_towers(source, tmp_path)
    expected = Reference(source, "vision").image(picture("red dress"))
    assert ImageTower(tmp_path).encode(picture("red dress")) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", ["red dress", "tan bag"])
def test_the_8_bit_image_tower_is_close(source, towers, name):
    expected = Reference(source, "vision").image(picture(name))
    assert ImageTower(towers).encode(picture(name)) @ expected > 0.999


def operators(path):
    return {node.op_type for node in onnx.load(path, load_external_data=False).graph.node}


def test_merging_tokens_that_are_the_same_changes_nothing(tmp_path, monkeypatch):
    source = write_tiny_model(tmp_path / "source")
    weights = load_file(source / "model.safetensors")
    # Without positions, like patches make like tokens.
    weights["vision_model.embeddings.position_embedding.weight"][:] = 0
    save_file(weights, source / "model.safetensors")
    monkeypatch.setattr(builder, "SHARES_KEPT", {0: 0.5, 1: 0.25})
    monkeypatch.setattr(builder, "LEAST_IMAGE_COSINE", 0)
    builder.build_towers(source, tmp_path)
    photo = Image.new("RGB", (SIDE, SIDE), "white")
    photo.paste("red", (0, 0, PATCH, PATCH))
    photo.paste("navy", (PATCH, PATCH, SIDE, 2 * PATCH))
    assert "TopK" in operators(tmp_path / IMAGE_GRAPH)
    assert ImageTower(tmp_path).encode(photo) @ Reference(source, "vision").image(photo) > 0.999


def test_a_model_that_merging_harms_keeps_all_its_tokens(source, tmp_path, monkeypatch):
    monkeypatch.setattr(builder, "SHARES_KEPT", {0: 1 / 16})
    builder.build_towers(source, tmp_path)
    expected = Reference(source, "vision").image(picture("red dress"))
    assert ImageTower(tmp_path).encode(picture("red dress")) @ expected > 0.999


def test_the_default_model_gets_the_fastest_graphs(real_model):
    assert "TopK" in operators(model_files().towers / IMAGE_GRAPH)
    assert "MatMulNBits" not in operators(model_files().towers / TEXT_GRAPH)


@pytest.mark.skipif(sys.platform != "linux", reason="It reads Linux's account of memory.")
def test_a_process_holds_no_copy_of_the_weights(real_model):
    code = (
        "import sys, pathlib;"
        "from catalog.vision.network.towers import ImageTower, TextTower;"
        "folder = pathlib.Path(sys.argv[1]); towers = ImageTower(folder), TextTower(folder);"
        "print(pathlib.Path('/proc/self/status').read_text().split('RssAnon:')[1].split()[0])"
    )
    kilobytes = subprocess.check_output([sys.executable, "-c", code, model_files().towers])
    assert int(kilobytes) < 120_000  # It takes about 70 MB, and each tower's weights are 90 more.


@pytest.mark.parametrize(("least_cosine", "is_fine"), [(0, False), (1, True)])
def test_both_text_towers_are_close(source, tmp_path, monkeypatch, least_cosine, is_fine):
    monkeypatch.setattr(builder, "LEAST_TEXT_COSINE", least_cosine)
    builder.build_towers(source, tmp_path)
    assert ("MatMulNBits" in operators(tmp_path / TEXT_GRAPH)) == is_fine
    tower = TextTower(tmp_path)
    expected = Reference(source, "text").text(tower.tokens("red dress"))
    assert tower.encode("red dress") @ expected > 0.999
    assert tower.encode("dress red") @ expected < 0.999


def test_text_is_lower_cased_and_cut_to_the_towers_length_whatever_the_tokenizer_says(towers):
    tower = TextTower(towers)
    assert tower.tokens("Red DRESS") == [2, 3, 1, 1, 1, 1, 1, 1]
    assert tower.tokens("dress " * 500) == [3] * 8


def test_pixels_past_the_last_whole_patch_are_left_out(tmp_path):
    source, side = write_tiny_model(tmp_path / "source"), SIDE + 3
    change_config(source, "preprocessor_config", size={"height": side, "width": side})
    builder.build_towers(source, tmp_path)
    photo = picture("red dress").resize((side, side))
    expected = Reference(source, "vision").image(photo.crop((0, 0, SIDE, SIDE)))
    assert ImageTower(tmp_path).encode(photo) @ expected > 0.999


def multiply(product, x, weight):
    graph = Graph("x", np.float32, list(x.shape))
    layer = Linear(weight, np.zeros(weight.shape[1], np.float32))
    model = graph.finish({"y": product(graph, "x", layer)})
    return open_session(model.SerializeToString()).run(None, {"x": x})[0]


@pytest.mark.parametrize(
    "product",
    [
        int8_products.dynamic_int8,
        int8_products.per_token_int8,
        int8_products.signed_per_token_int8,
        int8_products.blockwise_int8,
    ],
)
def test_the_largest_inputs_and_weights_do_not_overflow(product):
    signs = np.random.default_rng(0).choice([-1, 1], (128, 30))
    weight = np.column_stack([signs, np.ones(128), -np.ones(128)]).astype(np.float32)
    x = np.ones((1, 8, 128), np.float32)
    assert multiply(product, x, weight) == pytest.approx(x @ weight, rel=0.01, abs=0.01)


def test_a_supplied_graph_with_weights_of_eight_whole_bits_does_not_overflow(towers, tmp_path):
    shutil.copytree(towers, tmp_path, dirs_exist_ok=True)
    (tmp_path / NO_OVERFLOW).unlink()
    graph = Graph("pixel_values", np.float32, [1, 3, SIDE, SIDE])
    weight = np.tile(np.array([127, 30], np.int8), (3 * SIDE * SIDE, 1))
    pixels = graph.op("Reshape", graph.input, [1, -1])
    sums = graph.op("DynamicQuantizeMatMul", pixels, weight, np.ones(2, np.float32))
    onnx.save(graph.finish({"pooler_output": sums}), tmp_path / IMAGE_GRAPH)
    vector = ImageTower(tmp_path).encode(Image.new("RGB", (8, 8), "white"))
    assert vector == pytest.approx(unit(np.array([127, 30])))


def test_scaling_by_token_saves_small_tokens_from_a_huge_one():
    rng = np.random.default_rng(0)
    x, weight = rng.random((1, 8, 64), np.float32) * 3, rng.normal(size=(64, 64)).astype(np.float32)
    x[0, 0] *= 300

    def error(product):
        return np.abs(multiply(product, x, weight) - x @ weight)[0, 1:].mean()

    assert error(int8_products.per_token_int8) < error(int8_products.dynamic_int8) / 20


def test_preprocessing_follows_the_models_own_file(source, tmp_path):
    config = json.loads((source / "preprocessor_config.json").read_text())
    config |= {"image_mean": [0, 0.5, 1], "image_std": [1, 0.25, 0.5], "size": {"height": 4}}
    (tmp_path / "preprocessor_config.json").write_text(json.dumps(config))
    pixels = Preprocessor.read(tmp_path).pixels(Image.new("RGB", (9, 30), (255, 255, 0)))
    assert pixels.shape == (1, 3, 4, 4)
    assert pixels[0, :, 0, 0] == pytest.approx([1, 2, -2])


def test_telemetry_is_off_before_the_libraries_load():
    code = (
        "import os, sys, catalog.vision; assert 'onnxruntime' not in sys.modules;"
        "from huggingface_hub import constants;"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], constants.HF_HUB_DISABLE_TELEMETRY)"
    )
    env = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    assert subprocess.check_output([sys.executable, "-c", code], env=env, text=True) == "1 True\n"
