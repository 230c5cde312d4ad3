"""Windows: play, the debugger and the level editors."""
