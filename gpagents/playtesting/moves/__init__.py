"""The compiled loop that plays moves. It has a folder to itself, since its cache follows the folder's files."""
