"""The compiled loop that plays moves. It has its own folder, as its cache follows a folder's files."""
