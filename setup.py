"""List the packages, which `find:` can't do for the folders that setup.cfg maps under `gpagents`."""

from setuptools import find_namespace_packages, setup

MAPPED = ["levels", "games", "languages", "editor"]
found = find_namespace_packages(
    include=[f"{top}{below}" for top in ["gpagents", *MAPPED] for below in ("", ".*")],
    exclude=["*__pycache__"],
)
setup(packages=[name if name.startswith("gpagents") else f"gpagents.{name}" for name in found])
