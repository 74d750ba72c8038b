"""What a garment looks like: the image-text encoder and tagging."""

import os

# Both libraries read these when they are first imported, and report usage otherwise.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
