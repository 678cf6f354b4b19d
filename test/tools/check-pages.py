"""usage: check-pages.py [--update] PAGE...

Each pair of C blocks in a page is a function before and after `--emit=omp-target`. Checks that the
second is what pwadvise writes, less the macros at the top, and that it compiles.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"^```c\n(.*?)^```$", re.MULTILINE | re.DOTALL)
HEADERS = "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
START = "/* The page's own text. */\n"


def rewritten(before: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "page.c")
        source.write_text(f"{HEADERS}\n{START}{before}")
        subprocess.run(["pwadvise", source, "--emit=omp-target", "--cost-model=off", "-i"],
                       stdout=subprocess.DEVNULL, check=True)
        subprocess.run(["clang-19", "-fopenmp", "-fsyntax-only", source], check=True)
        return source.read_text().split(START)[1]


def main(*arguments: str) -> int:
    stale = 0
    for page in (Path(each) for each in arguments if each != "--update"):
        text = page.read_text()
        blocks = list(BLOCK.finditer(text))
        stale += not blocks
        for before, after in reversed(list(zip(blocks[::2], blocks[1::2], strict=True))):
            text = text[:after.start(1)] + rewritten(before[1]) + text[after.end(1):]
        if "--update" in arguments:
            page.write_text(text)
        elif text != page.read_text():
            print(f"{page} is out of date; --update rewrites it")
            stale += 1
    return int(stale > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
