"""Turns the user's own results files into boards.

`readers` parses the files. `boards` and `means` merge the results with what is stored, `plan` works
out what an import would change, and `storage` writes it.
"""
