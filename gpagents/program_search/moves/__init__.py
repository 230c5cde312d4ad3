"""Programs that look ahead: one `choose` among a few moves, and the search for those moves."""
