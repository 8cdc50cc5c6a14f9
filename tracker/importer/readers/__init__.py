"""Parses files into results, without using the clock or the database.

`files` hands a file to a tool's module (with `runs`), or to `grid` and then `table` (with `columns`
and `repeats`). `folders` joins the results of several files.
"""
