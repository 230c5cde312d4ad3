"""A wheel holds all that the package needs, and works away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

TOP = Path(__file__).parents[1]
MAPPED = ("levels", "games", "languages", "editor")


def test_a_wheel_has_every_file_under_one_top_level_name(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for folder in ("gpagents", *MAPPED):
        shutil.copytree(TOP / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__"))
    files = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("setup.py", "setup.cfg", "pyproject.toml", "README.md"):
        shutil.copy(TOP / name, source)
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)

    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
        wheel.extractall(site)
    assert packed == {f"gpagents/{name}" if name.startswith(MAPPED) else name for name in files}

    (tmp_path / "a.bas").write_text("MOVE_FORWARD")
    script = "import gpagents as g; print(g.__file__, len(g.load_levels('ant/')), g.fmt('a.bas'))"
    printed = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(site)}, text=True
    )
    assert printed.startswith(str(site))
    assert "0 move_forward" in printed
