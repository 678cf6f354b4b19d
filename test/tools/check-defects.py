"""usage: check-defects.py SOURCE... [pwadvise's options]

Compares what `pwadvise --check` reports with the comments in the sources:

    #pragma omp parallel for // finds: error race-reduction fix, warning perf-collapse

Each finding is a severity, an id, and `fix` if it has one. `finds below:` is about the next line.
A line with no such comment must have no finding, and the fixes must leave none that had one.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

Finding = tuple[str, int, str]

MARKER = re.compile(r"// finds( below)?: (.*)")


def expected_in(source: str) -> list[Finding]:
    return [
        (source, line + bool(match[1]), words.strip())
        for line, text in enumerate(Path(source).read_text().splitlines(), 1)
        if (match := MARKER.search(text))
        for words in match[2].split(",")
    ]


def found_in(sources: list[str], options: list[str]) -> list[Finding]:
    result = subprocess.run(["pwadvise", "--check", "--format=json", *sources, *options],
                            stdout=subprocess.PIPE, check=False)
    diagnostics = json.loads(result.stdout)["diagnostics"]
    has_error = any(each["severity"] == "error" for each in diagnostics)
    if result.returncode != has_error:
        sys.exit(f"exit status {result.returncode}: {diagnostics}")
    return [
        (each["file"], each["range"]["start"]["line"],
         f"{each['severity']} {each['id']}{' fix' if each['fixes'] else ''}")
        for each in diagnostics
    ]


def main(*arguments: str) -> int:
    sources = [each for each in arguments if each.endswith((".c", ".cpp"))]
    options = [each for each in arguments if each not in sources]
    expected = [finding for source in sources for finding in expected_in(source)]
    with tempfile.TemporaryDirectory() as folder:
        unexpected = found_in(sources, ["-o", folder, *options])
        mended = found_in([f"{folder}/{Path(source).name}" for source in sources], options)
    problems = [f"after the fixes, line {line}: {words}"
                for _, line, words in mended if words.endswith(" fix")]
    for finding in expected:
        if finding in unexpected:
            unexpected.remove(finding)
        else:
            problems.append("{}:{}: not found: {}".format(*finding))
    problems += ["{}:{}: also found: {}".format(*finding) for finding in unexpected]
    print(*problems, sep="\n", end="\n" if problems else "")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
