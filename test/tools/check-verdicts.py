"""usage: check-verdicts.py SOURCE [pwadvise's options]

Compares pwadvise's report with the comments on the loops of SOURCE:

    for (...) // is: parallel forall guarded

The words are the verdict, the id of the remark, `guarded` if there is a run-time test, and
`declined:ID` if the options ask for a rewrite and the loop is left as it is.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

MARKER = "// is:"


def words_for(report: dict[str, Any], line: int) -> list[str]:
    loop = next((each for each in report["loops"] if each["line"] == line), None)
    if loop is None:
        return ["no", "loop"]
    start = {"line": line, "column": loop["column"]}
    ids = [each["id"] for each in report["diagnostics"]
           if each["range"]["start"] == start and each["id"] != "data-region"]
    guarded = ["guarded"] if loop["guard"] else []
    return [loop["verdict"], ids[0], *guarded, *(f"declined:{each}" for each in ids[1:])]


def main(source: str, *options: str) -> int:
    output = ["-o", os.devnull] if any(each.startswith("--emit") for each in options) else []
    inputs = Path(__file__).parent.parent / "Inputs"
    command = ["pwadvise", source, "--format=json", *output, *options, "--", f"-I{inputs}"]
    report = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    for key in "loops", "diagnostics":
        report[key] = [each for each in report[key] if each["file"] == source]
    marked = [
        (line, text.split(MARKER)[1].split())
        for line, text in enumerate(Path(source).read_text().splitlines(), 1)
        if MARKER in text
    ]
    wrong = [line for line, expected in marked if words_for(report, line) != expected]
    for line in wrong:
        print(f"{source}:{line}: the report says: {' '.join(words_for(report, line))}")
    return 1 if wrong or not marked else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
