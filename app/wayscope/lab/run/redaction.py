"""Keeping the folders of this machine out of a study's rows, which are meant to be shared."""

import re
from pathlib import PureWindowsPath

from wayscope.lab.spec.measures import Row

FILE_COLUMNS = ("map_source", "scenario")
ROOT = r"(?:[A-Za-z]:[\\/]+|\\\\+|/)"
WORD = r"""[^\\/\s"]+"""
FOLDER = rf"{WORD}(?: {WORD}){{0,3}}[\\/]+"  # its name may have a few spaces in it
# All of an absolute path but its last name. It starts a word, so "3/4" and "tcp://host" are not paths.
LEADING_FOLDERS = re.compile(rf"""(?<![^\s'"(\[=,]){ROOT}(?:{FOLDER})*(?=\S)""")


def without_folders(row: Row) -> Row:
    """`row` with only the name of each file, also in an error's text. `map_digest` tells files of one name apart."""
    row = dict(row)
    for column in FILE_COLUMNS:
        if row.get(column):
            row[column] = PureWindowsPath(str(row[column])).name  # this splits at both kinds of slash
    if row.get("reason"):
        row["reason"] = LEADING_FOLDERS.sub("", str(row["reason"]))
    return row
