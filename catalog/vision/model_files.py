"""Where the encoder's files lie, and getting them there."""

import hashlib
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from filelock import FileLock, Timeout
from tqdm import tqdm

from catalog.vision.network.layout import CONFIG_FILES, IMAGE_GRAPH, TEXT_GRAPH, WEIGHTS
from core.progress import Listener

# Raise this when the graphs are built differently, so that cached ones are built again.
# Stored vectors are kept, so the new ones must be close enough to mix with them.
RECIPE = 2


class ModelUnavailable(Exception):
    """The message says why the encoder cannot be used."""


@dataclass(frozen=True)
class ModelFiles:
    name: str  # as the operator gave it
    key: str  # what vectors record, and which differs between models
    towers: Path
    cache: Path  # for whatever else is derived from this model alone

    def are_ready(self) -> bool:
        return _has_towers(self.towers)

    def usable_towers(self) -> Path | None:
        """After an upgrade, those of an earlier recipe serve until the new ones are built."""
        earlier = (_towers_in(self.cache, recipe) for recipe in range(RECIPE - 1, 0, -1))
        return next(filter(_has_towers, (self.towers, *earlier)), None)


def model_files() -> ModelFiles:
    return _locate(settings.STYLIST_VISION_MODEL, settings.STYLIST_MODEL_DIR)


def prepare_model(*, progress: Listener) -> None:
    """Download the model and build its towers, unless they are there already."""
    files = model_files()
    try:
        if not files.towers.is_relative_to(files.cache):
            _check_supplied(files.towers)
        while not files.are_ready():
            try:
                # Every shop of this user shares the cache, so another may be at work on it.
                with FileLock(files.cache / "building.lock", timeout=5):
                    _build(files, progress)
            except Timeout:
                progress("Waiting for the model", 0, 0)
    except Exception as error:  # The hub, the disk and each file's reader have their own errors.
        raise ModelUnavailable(f"The model {files.name} could not be set up: {error}") from error


@cache
def _locate(name: str, model_dir: Path) -> ModelFiles:
    folder = Path(name).expanduser()
    key = _fingerprint(folder) if folder.is_dir() else name.strip("/").replace("/", "--")
    towers = folder if _has_towers(folder) else _towers_in(model_dir / key, RECIPE)
    return ModelFiles(name=name, key=key, towers=towers, cache=model_dir / key)


def _towers_in(cache: Path, recipe: int) -> Path:
    return cache / f"towers-{recipe}"


def _has_towers(folder: Path) -> bool:
    return all((folder / name).is_file() for name in (IMAGE_GRAPH, TEXT_GRAPH, *CONFIG_FILES))


def _fingerprint(folder: Path) -> str:
    """Names a folder's model by samples of its weights: it may move, and it may be swapped."""
    digest = hashlib.sha256()
    for path in sorted([*folder.glob(WEIGHTS), *folder.glob(f"{IMAGE_GRAPH}*")]):
        size = path.stat().st_size
        with path.open("rb") as file:
            for part in range(64):
                file.seek(size * part // 64)
                digest.update(file.read(4096))
    return f"folder-{digest.hexdigest()[:16]}"


@cache
def _check_supplied(towers: Path) -> None:
    """Towers that the operator built elsewhere miss the check that ends a build."""
    from catalog.vision.network.towers import check_towers

    check_towers(towers)


def _build(files: ModelFiles, progress: Listener) -> None:
    from catalog.vision.network.builder import build_towers

    if files.are_ready():
        return
    source = Path(files.name).expanduser()
    if not source.is_dir():
        source = _download(files.name, progress)
    progress("Building the model", 0, 0)
    draft = files.cache / "draft"
    for leftover in (draft, files.towers):
        shutil.rmtree(leftover, ignore_errors=True)
    build_towers(source, draft)
    draft.rename(files.towers)


def _download(repository: str, progress: Listener) -> Path:
    from huggingface_hub import hf_hub_download

    if Path(repository).expanduser().is_absolute():
        raise FileNotFoundError("there is no such folder.")

    class Reporter(tqdm):
        def display(self, *args: Any, **kwargs: Any) -> bool:
            progress("Downloading the model", int(self.n) // 10**6, int(self.total or 0) // 10**6)
            return False

    progress("Downloading the model", 0, 0)
    folder = Path(hf_hub_download(repository, WEIGHTS, tqdm_class=Reporter)).parent
    for name in CONFIG_FILES:  # The folder is named after the commit that the weights came from.
        hf_hub_download(repository, name, revision=folder.name, tqdm_class=Reporter)
    return folder
