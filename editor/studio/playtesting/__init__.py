"""The level editor's playtest: when it runs, what it draws over the level, and its panel."""
