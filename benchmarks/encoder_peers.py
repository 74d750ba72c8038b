"""The usual ways to run the same model: transformers, and OpenVINO."""

import contextlib
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from django.conf import settings
from PIL import Image
from transformers import AutoModel, AutoProcessor


class Transformers:
    """The model as its card shows it used, in batches and on every core."""

    def __init__(self, dtype: torch.dtype) -> None:
        torch.set_num_threads(os.cpu_count() or 1)
        self.model = AutoModel.from_pretrained(settings.STYLIST_VISION_MODEL, dtype=dtype).eval()
        self.processor = AutoProcessor.from_pretrained(settings.STYLIST_VISION_MODEL)

    def pixels(self, files: Sequence[Path]) -> torch.Tensor:
        photos = [Image.open(file).convert("RGB") for file in files]
        return self.processor(images=photos, return_tensors="pt")["pixel_values"]

    def images(self, files: Sequence[Path]) -> np.ndarray:
        return self._pool(self.model.vision_model, self.pixels(files).to(self.model.dtype))

    def tokens(self, texts: Sequence[str]) -> torch.Tensor:
        options = {"padding": "max_length", "truncation": True, "return_tensors": "pt"}
        return self.processor(text=list(texts), **options)["input_ids"]

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        return self._pool(self.model.text_model, self.tokens(texts))

    @torch.inference_mode()
    def _pool(self, tower: torch.nn.Module, inputs: torch.Tensor) -> np.ndarray:
        return torch.nn.functional.normalize(tower(inputs).pooler_output.float()).numpy()


class OpenVino:
    """Set for throughput, with a photo on each core. It chooses its own kind of float."""

    def __init__(self, stock: Transformers, calibration: Sequence[Path] = ()) -> None:
        """Given photos to calibrate on, it is quantised to 8 bits as NNCF does transformers."""
        sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # So none is sent.
        import nncf
        import openvino

        self._pixels = stock.pixels
        side = stock.model.config.vision_config.image_size
        example = torch.zeros(1, 3, side, side)
        model = openvino.convert_model(
            stock.model.vision_model, example_input=example, input=example.shape
        )
        if calibration:
            photos = nncf.Dataset([self._pixels([file]).numpy() for file in calibration])
            kind = nncf.ModelType.TRANSFORMER
            with contextlib.redirect_stdout(sys.stderr):
                model = nncf.quantize(model, photos, model_type=kind, subset_size=len(calibration))
        self._model = openvino.compile_model(model, "CPU", {"PERFORMANCE_HINT": "THROUGHPUT"})

    def images(self, files: Sequence[Path]) -> np.ndarray:
        from catalog.vision.encoder import on_all_cores

        return np.array(on_all_cores(self._image, files))

    def _image(self, file: Path) -> np.ndarray:
        outputs = self._model.create_infer_request().infer(self._pixels([file]).numpy())
        [vector] = outputs["pooler_output"]
        return vector / np.linalg.norm(vector)
