#!/usr/bin/env python3
"""Breaks right rewrites of the samples, and sees whether validation without a GPU notices.

A mutant of a data clause that makes just the copies that the rewrite makes, as a kernel's clause
does inside a data region, is set aside. Any other that passes must be listed in Inputs/harmless.txt
with the reason why it changes nothing. Fails on such a survivor, and on a false alarm.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
SAMPLES = {
    "heat.c": "40 3", "laplace.c": "3", "matmul.c": "24", "pi.c": "2000", "saxpy.c": "1000 2",
    "spmv.c": "300 2", "histogram.c": "600000 20", "nbody.c": "40 2", "cg.c": "10", "mesh.c": "8 2",
    "lattice.c": "3 2", "field.cpp": "20 3", "seidel.c": "200 2", "align.c": "200 300",
    "lu.c": "40", "prefix.c": "20000 2",
}
FLAGS = {"laplace.c": ["-DN=20"]}
PRAGMA = re.compile(r"^[ \t]*#pragma omp (?:.*\\\n)*.*\n", re.MULTILINE)
CLAUSE = re.compile(r"\b(private|reduction|map)\(")


@dataclass
class Mutant:
    name: str
    text: str
    moves_data: bool


def split(text: str, separator: str) -> list[str]:
    """At the separators outside any brackets, up to the bracket that closes an open one."""
    parts, depth = [""], 0
    for letter in text:
        depth += (letter in "([") - (letter in ")]")
        if depth < 0:
            break
        if letter == separator and depth == 0:
            parts.append("")
        else:
            parts[-1] += letter
    return parts


def changes_to(kind: str, head: str, item: str, may_turn: bool) -> Iterator[tuple[str, str]]:
    """What is done to one item of a clause, and the clause that it then has to itself."""
    yield f"drop {kind}", ""
    if kind == "map" and item.endswith("]"):
        yield "shorten", f"map({head}{item[:-1]} - 1])"
    if head == "tofrom: " and may_turn:
        yield "to", f"map(to: {item})"
        yield "from", f"map(from: {item})"


def mutants_of_line(line: str) -> Iterator[tuple[str, str, bool]]:
    if " atomic " in line or " update " in line:
        yield "drop " + " ".join(line.split()[2:]), "", " atomic " not in line
    for clause in CLAUSE.finditer(line):
        kind, inside = clause[1], split(line[clause.end():], "\0")[0]
        head, colon, rest = inside.partition(": ") if kind != "private" else ("", "", inside)
        items = [item.strip() for item in split(rest, ",")]
        for item in items:
            others = ", ".join(other for other in items if other != item)
            kept = f"{kind}({head}{colon}{others})" if others else ""
            for change, own in changes_to(kind, head + colon, item, "enter" not in line):
                new = f"{line[:clause.start()]}{kept} {own}{line[clause.end() + len(inside) + 1:]}"
                is_empty = " data " in line and "map(" not in new
                yield f"{change} {head}{colon}{item}", "" if is_empty else new, kind == "map"


def mutants_of(text: str) -> Iterator[Mutant]:
    seen: Counter[str] = Counter()
    for pragma in PRAGMA.finditer(text):
        for name, new, moves_data in mutants_of_line(" ".join(pragma[0].replace("\\", "").split())):
            seen[name] += 1
            yield Mutant(f"{name} #{seen[name]}",
                         text[:pragma.start()] + new + "\n" + text[pragma.end():], moves_data)


class Trial:
    def __init__(self, sample: str, model: str, folder: Path) -> None:
        self.sample, self.folder = sample, folder
        self.candidate = folder / sample
        self.command = ["pwadvise", str(HERE.parent.parent / "samples" / sample), f"--emit={model}",
                        "--cost-model=off"]
        self.flags = FLAGS.get(sample, [])

    def rewrite(self) -> str:
        return subprocess.run([*self.command, "--", *self.flags], capture_output=True, text=True,
                              check=True).stdout

    def catchers_of(self, text: str) -> list[str]:
        """The checks that fail it."""
        self.candidate.write_text(text)
        done = subprocess.run(
            [*self.command, "--validate", "--device=host", "--format=json", "--timeout=30",
             f"--run-args={SAMPLES[self.sample]}", f"--candidate={self.candidate}", "--",
             *self.flags], capture_output=True, text=True, check=False)
        outcome = json.loads(done.stdout)["validation"]
        if outcome["verdict"] not in ("passed", "failed"):
            sys.exit(f"{self.sample}: {outcome['summary']}")
        failed = [check for check in outcome["checks"] if check["status"] == "failed"]
        is_plain = outcome["verdict"] == "failed" and all(
            check["detail"] != outcome["summary"] for check in failed)
        return ["output"] * is_plain + [check["name"] for check in failed]

    def copies_of(self, text: str) -> list[str]:
        """What the runtime allocates and copies, by its own log."""
        self.candidate.write_text(text)
        libraries = subprocess.run(["llvm-config-19", "--libdir"], capture_output=True, text=True,
                                   check=True).stdout.strip()
        built = subprocess.run(
            ["clang++-19" if self.sample.endswith("pp") else "clang-19", "-w", "-fopenmp",
             "-fopenmp-targets=x86_64-pc-linux-gnu", "-Xoffload-linker", "-lm",
             f"-Wl,-rpath,{libraries}", *self.flags, self.candidate, "-lm", "-o",
             self.folder / "program"], capture_output=True, check=False)
        if built.returncode != 0:
            return []
        done = subprocess.run([self.folder / "program", *SAMPLES[self.sample].split()], text=True,
                              env={**os.environ, "LIBOMPTARGET_INFO": "40"}, capture_output=True,
                              check=False, errors="replace")
        events = re.findall(r"(Creating new map|Copying data from \w+).*?Size=(\d+)", done.stderr)
        return [str(done.returncode), *sorted(" ".join(event) for event in events)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="*", default=list(SAMPLES))
    parser.add_argument("--model", action="append", choices=["omp", "omp-target"])
    parser.add_argument("--only", default="", metavar="REGEX", help="of the mutants' names")
    options = parser.parse_args()
    lines = (HERE / "Inputs" / "harmless.txt").read_text().splitlines()
    harmless = {line.strip() for line in lines if line.startswith(" ")}
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for sample in options.samples:
            for model in options.model or ["omp", "omp-target"]:
                trial = Trial(sample, model, Path(scratch))
                right = trial.rewrite()
                if alarms := trial.catchers_of(right):
                    tally["false alarm"] += 1
                    print(f"{sample} {model}: false alarm from", *alarms)
                copies = trial.copies_of(right) if model == "omp-target" else []
                for mutant in mutants_of(right):
                    name, catchers = f"{sample} {model} {mutant.name}", []
                    if not re.search(options.only, mutant.name):
                        continue
                    if mutant.moves_data and trial.copies_of(mutant.text) == copies:
                        fate = "same copies"
                    elif catchers := trial.catchers_of(mutant.text):
                        fate = "caught"
                    else:
                        fate = "harmless" if name in harmless else "survived"
                    tally[fate] += 1
                    print(f"{name}: {fate}", *catchers, flush=True)
    print(", ".join(f"{count} {fate}" for fate, count in sorted(tally.items())))
    sys.exit(tally["survived"] > 0 or tally["false alarm"] > 0 or tally["caught"] == 0)


if __name__ == "__main__":
    main()
