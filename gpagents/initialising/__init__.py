"""`init`: `survey` finds what the maps of a folder hold, and `template` writes that as a `gpagents.toml`."""
