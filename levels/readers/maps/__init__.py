"""What the maps of level editors mean, whichever editor made them.

A reader builds a `document.Document` and calls `painting.paint_level`. `inventory` says what a file holds.
"""
