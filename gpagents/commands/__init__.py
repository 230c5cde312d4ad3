"""A module for each public function. `gpagents.cli` parses their arguments and prints their results."""
