"""usage: layering.py PROJECT

Reports each #include that breaks the project's layering, and fails if there is one.
"""

import re
import sys
from pathlib import Path
from typing import Iterator, Optional

# Data flows down this list, so a layer may include only itself and those above it.
LAYERS = [
    "lib/model",
    "lib/frontend",
    "lib/analysis",
    "patterns",
    "lib/plan",
    "lib/emit",
    "lib/cuda",
    "lib/check",
    "lib/restructure",
    "lib/report",
    "lib/lsp",
    "lib/validate",
    "lib/instrument",
    "tool",
]

INCLUDE = re.compile(r'\s*#\s*include\s*[<"]([^>"]+)[>"]')


def layer_of(path: str) -> Optional[str]:
    return next((layer for layer in LAYERS if path.startswith(layer + "/")), None)


def objection(layer: str, header: str) -> Optional[str]:
    """Why `layer` may not include `header`, if it may not."""
    if ".." in header.split("/"):
        return "name a header by its layer, not by a relative path"
    if header.startswith(("clang/", "clang-c/")):
        allowed = layer == "lib/frontend" or header.startswith("clang/Tooling/Core/")
        return None if allowed else "Clang stays in lib/frontend"
    if header.startswith("isl/"):
        return None if layer == "lib/analysis" else "isl stays in lib/analysis"
    used = layer_of(header) or layer_of("lib/" + header)
    if used and LAYERS.index(used) > LAYERS.index(layer):
        return f"{used} comes after {layer}"
    return None


def sources(project: Path) -> list[Path]:
    folders = {layer.split("/")[0] for layer in LAYERS}
    files = (file for folder in folders for file in (project / folder).rglob("*"))
    return sorted(file for file in files if file.suffix in (".c", ".cpp", ".h"))


def problems(project: Path) -> Iterator[str]:
    for file in sources(project):
        name = file.relative_to(project).as_posix()
        layer = layer_of(name)
        if not layer:
            yield f"{name}: is in no layer; add its folder to LAYERS"
            continue
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            if (include := INCLUDE.match(line)) and (reason := objection(layer, include[1])):
                yield f"{name}:{number}: {include[1]}: {reason}"


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]))) or 0)
