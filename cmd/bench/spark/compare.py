"""Checks that two reports in JSON have the same rows and columns, and the same values to six places.

usage: python compare.py CITETRACE.json SPARK.json
"""

import json
import math
import pathlib
import sys


def agree(a: object, b: object) -> bool:
    if isinstance(a, int | float) and isinstance(b, int | float):
        return math.isclose(a, b, rel_tol=0, abs_tol=1e-6)
    return a == b


def main(want_file: str, got_file: str) -> None:
    want, got = (json.loads(pathlib.Path(name).read_text()) for name in (want_file, got_file))
    if not want or len(want) != len(got):
        sys.exit(f"{got_file}: {len(got)} rows, but citetrace has {len(want)}")
    differences = [
        f"{got_file}: row {number}, {column}: {theirs.get(column, 'missing')}, but citetrace has {ours.get(column, 'missing')}"
        for number, (ours, theirs) in enumerate(zip(want, got, strict=True), start=1)
        for column in ours | theirs
        if not agree(ours.get(column, "missing"), theirs.get(column, "missing"))
    ]
    if differences:
        sys.exit("\n".join(differences))
    print(f"{pathlib.Path(got_file).stem}: Spark and citetrace agree on {len(want)} rows of {len(want[0])} columns")


if __name__ == "__main__":
    main(*sys.argv[1:])
