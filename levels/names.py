"""Names that can be written, shown and used as file names on every platform."""

import re

_MOST_STEM_BYTES = 230
"""File systems allow 255 bytes in a name. The rest is left for a number and a suffix."""
_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³])(?=\.|$)", re.IGNORECASE)


def valid_text(text: str) -> str:
    """Python keeps the bytes of a file name that isn't UTF-8 as surrogates. They become visible escapes."""
    return text.encode(errors="backslashreplace").decode()


def portable_stem(stem: str) -> str:
    """Makes a stem of letters, digits, `-` and `.` fit any file system, since folders get copied around.

    Windows takes `con.level` for a device, and drops a dot at the end of a name.
    """
    short = stem.encode()[:_MOST_STEM_BYTES].decode(errors="ignore").rstrip(".")
    return _WINDOWS_DEVICE.sub(r"\1_", short)
