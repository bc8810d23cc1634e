"""The files behind CBIR_CLIP_MODEL: a folder, or a hub name with an optional @revision."""

from __future__ import annotations

from pathlib import Path

from indexer.errors import ModelUnavailable

WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")  # the first of these that it has


def identity(source: str) -> bytes:
    """Differs whenever the weights may, and is quick, since every search asks for it."""
    if (folder := Path(source).expanduser()).is_dir():
        return b"".join(map(_sample, weight_files(folder)))
    return source.encode()


def fetched(source: str) -> Path:
    if (folder := Path(source).expanduser()).is_dir():
        return folder

    from huggingface_hub import snapshot_download

    name, _, revision = source.partition("@")
    try:
        for weights in WEIGHTS:
            wanted = ["*.json", weights]
            folder = Path(snapshot_download(name, revision=revision or None, allow_patterns=wanted))
            if weight_files(folder):
                break
    except Exception as error:  # the hub, its HTTP client and its storage share no base class
        raise ModelUnavailable(
            f"CBIR_CLIP_MODEL is {source}, which is no folder here and cannot be downloaded from "
            f"Hugging Face ({type(error).__name__}). Check the name and the connection, "
            "or unset it."
        ) from error
    return folder


def weight_files(folder: Path) -> list[Path]:
    return next(filter(None, (sorted(folder.glob(pattern)) for pattern in WEIGHTS)), [])


def _sample(path: Path) -> bytes:
    size, blocks = path.stat().st_size, []
    with path.open("rb", buffering=0) as file:
        for offset in range(0, size, size // 256 + 1):
            file.seek(offset)
            blocks.append(file.read(256))
    return b"".join(blocks)
