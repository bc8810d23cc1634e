"""Pixels to evidence: pure functions and model wrappers."""

import os

# Both report on their use unless told not to, and both read this as they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
