import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from safetensors.numpy import load_file, save_file

from catalog.vision.encoder import encode_prompts, encode_texts, is_available, why_unavailable
from catalog.vision.model_files import ModelUnavailable, model_files
from catalog.vision.network.towers import TextTower
from tests.catalog.vision.tiny_model import change_config, write_tiny_model
from tests.installation import Installation

COMMIT = "c" * 40


@pytest.fixture
def hub(tmp_path):
    """A loopback server that answers the hub's client with the tiny model, unless it is down."""
    folder = write_tiny_model(tmp_path / "served")

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            if server.is_down:
                return self.send_error(403)
            body = (folder / self.path.rpartition("/")[2]).read_bytes()
            self.send_response(200)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return body

        def do_GET(self):
            server.downloads.append(self.path)
            self.wfile.write(self.do_HEAD() or b"")

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.is_down, server.downloads = False, []
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


def test_a_failed_download_says_why_and_a_later_one_happens_once(hub, tmp_path):
    shop = Installation(
        tmp_path / "shop",
        HF_ENDPOINT=f"http://127.0.0.1:{hub.server_port}",
        HF_HOME=str(tmp_path / "hub"),
        STYLIST_MODEL_DIR=str(tmp_path / "models"),
        STYLIST_VISION_MODEL="maker/tiny",
    )
    hub.is_down = True
    with pytest.raises(RuntimeError, match="The model maker/tiny could not be set up"):
        shop.run("download_model")

    hub.is_down = False
    towers = Path(shop.run("download_model").strip())
    assert TextTower(towers).encode("red dress").shape == (64,)
    hub.is_down = True
    assert Path(shop.run("download_model").strip()) == towers
    assert sum(path.endswith("model.safetensors") for path in hub.downloads) == 1


def test_the_encoder_says_why_it_cannot_be_used(tiny_model, settings):
    with pytest.raises(ModelUnavailable, match="still being set up"):
        encode_texts(["red"])
    call_command("download_model")
    assert is_available()
    settings.STYLIST_VISION = False
    assert "turned off" in why_unavailable()


def test_earlier_towers_serve_until_the_new_ones_are_built(tiny_model):
    call_command("download_model")
    files, expected = model_files(), encode_texts(["red dress"])
    earlier = files.towers.rename(files.cache / "towers-1")
    assert (files.are_ready(), files.usable_towers()) == (False, earlier)
    assert is_available()
    assert encode_texts(["red dress"]) == pytest.approx(expected)
    call_command("download_model")
    assert files.usable_towers() == files.towers


def test_a_folder_of_ready_towers_is_used_as_it_is(tiny_model, settings, tmp_path):
    call_command("download_model")
    expected = encode_texts(["red dress"])
    settings.STYLIST_VISION_MODEL = str(shutil.copytree(model_files().towers, tmp_path / "ready"))
    assert model_files().towers == tmp_path / "ready"
    assert encode_texts(["red dress"]) == pytest.approx(expected)


def test_a_folder_is_known_by_its_weights_and_not_its_path(tiny_model, settings, tmp_path):
    key = model_files().key
    settings.STYLIST_VISION_MODEL = str(shutil.copytree(tiny_model, tmp_path / "moved"))
    assert model_files().key == key
    settings.STYLIST_VISION_MODEL = str(write_tiny_model(tmp_path / "other", seed=1))
    assert model_files().key != key


def test_a_damaged_checkpoint_leaves_nothing_that_looks_ready(tiny_model):
    (tiny_model / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(CommandError, match="could not be set up"):
        call_command("download_model")
    assert not is_available()


@pytest.mark.parametrize(
    ("file", "changes", "cause"),
    [
        ("tokenizer_config", {"model_max_length": 5}, "text tower does not run"),
        ("tokenizer_config", {"pad_token": "<absent>"}, "text tower does not run"),
        ("config", {"model_type": "siglip2"}, "not a SigLIP model of fixed resolution"),
    ],
)
def test_a_model_that_cannot_run_is_refused_when_it_is_built(tiny_model, file, changes, cause):
    change_config(tiny_model, file, **changes)
    with pytest.raises(CommandError, match=cause):
        call_command("download_model")
    assert not is_available()


@pytest.mark.parametrize(
    ("prefix", "spoil", "cause"),
    [
        ("vision_model.head.mlp.fc2", lambda weights: weights * float("nan"), "image tower"),
        ("text_model.head", lambda weights: weights[:32], "64 numbers for a photo and 32"),
    ],
)
def test_towers_must_give_vectors_that_can_be_compared(tiny_model, prefix, spoil, cause):
    weights = load_file(path := tiny_model / "model.safetensors")
    save_file({n: spoil(w) if n.startswith(prefix) else w for n, w in weights.items()}, path)
    with pytest.raises(CommandError, match=cause):
        call_command("download_model")


def test_a_folder_of_ready_towers_is_checked_too(tiny_model, settings, tmp_path):
    call_command("download_model")
    ready = shutil.copytree(model_files().towers, tmp_path / "ready")
    (ready / "onnx/text_model.onnx").write_bytes(b"cut short")
    settings.STYLIST_VISION_MODEL = str(ready)
    with pytest.raises(CommandError, match="text tower does not run"):
        call_command("download_model")


def test_a_missing_folder_is_not_taken_for_a_name_on_the_hub(no_model, settings, tmp_path):
    settings.STYLIST_VISION_MODEL = str(tmp_path / "absent")
    with pytest.raises(CommandError, match="no such folder"):
        call_command("download_model")


def test_prompts_are_kept_on_disk_and_shoppers_words_are_not(tiny_model):
    call_command("download_model")
    encode_texts(["dress"])
    assert encode_prompts(["red", "red"]) == pytest.approx(encode_texts(["red", "red"]))
    assert len(list((model_files().cache / "prompts").iterdir())) == 1


def test_real_text_is_lower_cased_stripped_and_padded_to_64(real_model):
    tower = TextTower(model_files().towers)
    tokens = tower.tokens("A <Red> Dress!")
    assert tokens == tower.tokens("a red dress")
    assert len(tokens) == len(tower.tokens("dress " * 500)) == 64
    assert set(tokens[4:]) == {1}
