"""Search: one driver, and methods of finding agents behind one ask/tell interface."""
