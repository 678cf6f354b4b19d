"""usage: check-defect-pages.py [--update] PAGE...

A page is named after a check. It has a C block with that defect, a text block with what `--check`
says of it, and a diff block if there is a fix. Checks that the last two are what pwadvise gives,
and that the fixed code has no finding.
"""

import difflib
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
HEADERS = "#include <omp.h>\n#include <stdlib.h>\n"


def findings(source: Path, *options: str) -> list[dict[str, str]]:
    result = subprocess.run(["pwadvise", "--check", "--format=json", source, *options],
                            stdout=subprocess.PIPE, check=False)
    return list(json.loads(result.stdout)["diagnostics"])


def blocks_for(check: str, code: str) -> dict[str, str]:
    options = ["--doubt-pointers"] if check == "race-overlap" else []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "page.c")
        source.write_text(HEADERS + code)
        found = findings(source, "-i", *options)
        fixed = source.read_text().removeprefix(HEADERS)
        if {each["id"] for each in found} != {check}:
            sys.exit(f"the example of {check} gives {found}")
        if fixed != code and (left := findings(source)):
            sys.exit(f"the fix for {check} leaves {left}")
    changes = difflib.unified_diff(code.splitlines(True), fixed.splitlines(True), n=0)
    blocks = {"c": code,
              "text": "".join(f"{each['severity']}: {each['message']}\n" for each in found),
              "diff": "".join(line for line in list(changes)[2:] if not line.startswith("@@"))}
    return {kind: text for kind, text in blocks.items() if text}


def main(*arguments: str) -> int:
    stale = 0
    for page in (Path(each) for each in arguments if each != "--update"):
        text = page.read_text()
        shown = list(BLOCK.finditer(text))
        blocks = blocks_for(page.stem, shown[0][2])
        right = (text[:shown[0].start()]
                 + "\n\n".join(f"```{kind}\n{body}```" for kind, body in blocks.items())
                 + text[shown[-1].end():])
        if "--update" in arguments:
            page.write_text(right)
        elif right != text:
            print(f"{page} is out of date; --update rewrites it")
            stale += 1
    return int(stale > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
