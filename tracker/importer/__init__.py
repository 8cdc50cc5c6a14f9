"""Turns the user's own results files into boards.

`readers` makes results of files. `boards` and `means` lay those over what is stored, `plan` says
what an import would change, and `storage` carries it out.
"""
