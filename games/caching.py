"""Numba's cache on disk, made safe for several processes, a killed one, and a full or read-only disk."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

_DAMAGE = (UnpicklingError, EOFError)


class _Entries(IndexDataCacheFile):  # type: ignore[misc]
    """Numba numbers its entries, so two writers, or one that is killed, can pair a key with the wrong code.

    Here a file is named for its key and written before the index: the worst that can happen is a miss.
    """

    def save(self, key: object, data: object) -> None:
        fingerprint = hashlib.sha256(repr((key, numba.__version__)).encode()).hexdigest()
        name = self._data_name(int(fingerprint[:12], 16))
        with suppress(OSError):
            self._save_data(name, data)
            self._save_index({**self._load_index(), key: name})

    def load(self, key: object) -> object:
        with suppress(*_DAMAGE):
            return super().load(key)
        return None

    def _load_index(self) -> Any:
        with suppress(OSError, *_DAMAGE):
            return super()._load_index()
        return {}


def cache_on_disk(function: Callable[..., Any], dispatcher: Any, family: str, digest: str) -> bool:
    """Give a dispatcher a cache, and say whether that holds anything. The family's outdated files go.

    Numba's folder is `NUMBA_CACHE_DIR`, the package's own or the user's: the first that can be written.
    If none can, each process compiles for itself.
    """
    try:
        cache = FunctionCache(function)
    except RuntimeError:
        return False
    stem = cache._impl.filename_base
    cache._cache_file, dispatcher._cache = _Entries(cache.cache_path, stem, digest), cache
    for path in Path(cache.cache_path).glob(f"*.{family}_*.nb*"):
        if digest not in path.name:
            with suppress(OSError):
                path.unlink()
    return Path(cache.cache_path, f"{stem}.nbi").exists()
