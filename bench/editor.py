"""usage: editor.py

Times the language server of the pwadvise on PATH, from an edit to its diagnostics. The file is the
C samples one after another, up to 1,000 lines or a little more.
"""

import re
import statistics
import sys
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
sys.path.append(str(PROJECT / "test" / "lsp"))

from client import Client  # noqa: E402

EDITS = 21


def long_file() -> str:
    text = ""
    for sample in sorted((PROJECT / "samples").glob("*.c")):
        own = sample.read_text()
        if "mpi.h" in own or text.count("\n") >= 1000:
            continue
        names = set(re.findall(r"^\w[\w *]*?(\w+) ?[(\[{]", own, re.MULTILINE))
        for name in names - {"struct", "enum"}:
            own = re.sub(rf"\b{name}\b", f"{sample.stem}_{name}", own)
        text += own + "".join(f"#undef {name}\n" for name in re.findall(r"#define (\w+)", own))
    return text


def main() -> None:
    text, client = long_file(), Client("--config=none")
    client.request("initialize")
    times = []
    for edit in range(EDITS):
        began = time.perf_counter()
        found = client.diagnose("long.c", f"/* {edit} */" + text)
        times.append(1000 * (time.perf_counter() - began))
    if errors := [each["message"] for each in found if each["code"] == "compile-error"]:
        sys.exit("\n".join(errors))
    print(f"{len(text.splitlines())} lines, {len(found)} loops: "
          f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


if __name__ == "__main__":
    main()
