"""Which files are photos, and how large they may be."""

from indexer.errors import UnreadablePhoto

# A suffix only gets a file looked at. Its content decides how it is decoded.
RAW_SUFFIXES = frozenset(
    (
        *("3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "fff", "iiq", "kdc", "mef"),
        *("mos", "mrw", "nef", "nrw", "orf", "pef", "raf", "raw", "rw2", "rwl", "sr2", "srf"),
        *("srw", "x3f"),
    )
)
CAMERA_SUFFIXES = frozenset(("jpg", "jpeg", "heic", "heif", "hif"))  # written beside RAW files
SUFFIXES = (
    RAW_SUFFIXES
    | CAMERA_SUFFIXES
    | {"jpe", "jfif", "jif", "mpo", "png", "apng", "webp", "avif", "tif", "tiff", "gif", "bmp"}
)

MAX_PIXELS = 260_000_000
MAX_BYTES = 2 * 2**30
TOO_MANY_PIXELS = f"It has more than {MAX_PIXELS // 10**6} megapixels. Save a smaller copy."
FORBIDDEN = "It may not be read. Give this user read access, then run `cbir index`."


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadablePhoto(TOO_MANY_PIXELS)


def check_bytes(size: int) -> None:
    if not size:
        raise UnreadablePhoto("The file is empty. Copy it again from its source.")
    if size > MAX_BYTES:
        raise UnreadablePhoto(f"It is larger than {MAX_BYTES >> 30} GB. Save a smaller copy.")


def split_suffix(name: str) -> tuple[str, str]:
    """The stem and the suffix, in lower case and without the dot."""
    stem, dot, suffix = name.lower().rpartition(".")
    return (stem, suffix) if dot else (suffix, "")
