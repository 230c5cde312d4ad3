"""The Lisp-like and the BASIC-like language: parsers, printers, one bytecode, one interpreter."""
