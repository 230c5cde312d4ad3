import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

# Set before Numba and pygame load: every test runs with bounds checks, and none needs a screen or speakers.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of outside level files."""
    folder = Path(os.environ.get("GPAGENTS_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"needs the outside data in {folder} (or set GPAGENTS_DATA)")
    return folder


@pytest.fixture
def brief_steadying(monkeypatch):
    """Steadying ends after a few generations, where it would take seconds."""
    monkeypatch.setattr("gpagents.evolution.steadying._FRAMES", 2_000_000)


@pytest.fixture(scope="module")
def browser():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        sync_playwright = None
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (executable and sync_playwright):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs playwright, and chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, timeout=120_000)
