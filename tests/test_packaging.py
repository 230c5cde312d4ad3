"""A wheel holds all that the package needs, and works both away from a clone and inside one."""

import os
import shutil
import subprocess
import sys
import sysconfig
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


def test_python_started_in_a_clone_finds_every_folder_there():
    # -S leaves out the editable install's own finder, which a plain install doesn't have.
    libraries = os.pathsep.join(map(sysconfig.get_path, ("purelib", "platlib")))
    script = f"""
from importlib.util import find_spec
for name in {MAPPED}: print(find_spec("gpagents." + name).origin)"""
    environment = {**os.environ, "PYTHONPATH": libraries, "PYTHONIOENCODING": "utf-8"}
    printed = subprocess.check_output([sys.executable, "-S", "-c", script], cwd=TOP, env=environment)
    assert printed.decode().splitlines() == [str(TOP / name / "__init__.py") for name in MAPPED]
