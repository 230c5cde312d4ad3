"""Numba's cache on disk, made safe for several processes, a killed one, and a full or read-only disk."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

_DAMAGE = (UnpicklingError, EOFError)
_PARAMETERS = {"save": 3, "load": 2, "_data_name": 2, "_save_data": 3, "_save_index": 2, "_load_index": 1}
"""The methods that `_Entries` calls or replaces, and how many parameters each must have."""

for _name, _count in _PARAMETERS.items():
    if len(inspect.signature(getattr(IndexDataCacheFile, _name)).parameters) != _count:
        raise ImportError(f"Numba has changed IndexDataCacheFile.{_name}")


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
    """Give a dispatcher a cache, delete its family's outdated files, and say whether the cache is filled.

    Numba's folder is `NUMBA_CACHE_DIR`, the package's own or the user's: the first that can be written.
    If none can, each process compiles for itself.
    """
    try:
        cache = FunctionCache(function)
    except RuntimeError:
        return False
    if not (hasattr(cache, "_cache_file") and hasattr(dispatcher, "_cache")):
        raise AttributeError("Numba keeps its cache under another name")
    stem = cache._impl.filename_base
    cache._cache_file, dispatcher._cache = _Entries(cache.cache_path, stem, digest), cache
    for path in Path(cache.cache_path).glob(f"*.{family}_*.nb*"):
        if digest not in path.name:
            with suppress(OSError):
                path.unlink()
    return Path(cache.cache_path, f"{stem}.nbi").exists()
