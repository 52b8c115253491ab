"""From a text file's bytes to UTF-8 with plain line ends."""

import io

from engine.common.errors import InputError
from engine.common.progress import Progress

# What Excel and the quiz tools write, strictest first. The user can choose any other.
USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
BLOCK_BYTES = 1 << 20


def text_encoding(data: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(
        _telling_part(data), cp_isolation=USUAL_ENCODINGS, threshold=10, preemptive_behaviour=False
    )
    if not matches:
        raise InputError(f"{source} is not a workbook, nor text in a usual encoding. Save it as CSV UTF-8.")
    return min((name for match in matches for name in match.could_be_from_charset), key=USUAL_ENCODINGS.index)


def _telling_part(data: bytes) -> bytes:
    """Whole characters, from where plain ASCII ends. Decoding all of a large file would stall the window."""
    blocks = range(0, len(data), BLOCK_BYTES)
    start = next((at for at in blocks if not data[at : at + BLOCK_BYTES].isascii()), 0)
    ends = range(start + 2 * BLOCK_BYTES, len(data), 2)
    return data[start : next((at for at in ends if data[at - 2 : at].isascii()), None)]


def as_utf_8(data: bytes, encoding: str, source: str, progress: Progress) -> bytes:
    """Every line ends in a line feed, the last one too."""
    stream = io.BytesIO(data)
    text, recoded = io.TextIOWrapper(stream, encoding), io.BytesIO()
    try:
        block = last = text.read(BLOCK_BYTES).lstrip("\ufeff")
        while block:
            progress(stream.tell() / len(data), f"Reading {source}")
            recoded.write(block.encode())
            last, block = block, text.read(BLOCK_BYTES)
    except UnicodeError as error:
        raise InputError(f"{source} is not text in the encoding {encoding}.") from error
    if not last.endswith("\n"):
        recoded.write(b"\n")
    return recoded.getvalue()
