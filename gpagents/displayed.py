"""The base of what a notebook can show. It loads nothing until then, so any layer may use it."""


class Displayed:
    def _repr_html_(self) -> str:
        from gpagents.notebook import html_of

        return html_of(self)
