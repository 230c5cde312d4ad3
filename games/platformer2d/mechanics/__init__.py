"""The mechanics that a level may switch on, one to a file. `frame.py` puts them in order."""
