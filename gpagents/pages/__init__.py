"""Self-contained HTML pages: templates, filled in with everything escaped."""

import base64
from functools import cache
from typing import Any

import jinja2


@cache
def _templates(package: str) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(package, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.policies["json.dumps_kwargs"] = {"sort_keys": True, "separators": (",", ":")}
    return templates


def render(template: str, package: str = __name__, **values: Any) -> str:
    return _templates(package).get_template(template).render(values)


def data_url(content: bytes, kind: str = "image/png") -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
