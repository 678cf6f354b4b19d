#!/usr/bin/env python3
"""Measures how pwadvise's own time grows with the size of a program.

Each shape is generated at one size and at ten times that, and rewritten for omp-target. The times
are the processor's, in seconds, and the least of several runs.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

LOOP = "for (int i = 0; i < n; i++)"
POINTERS = "int n, double *restrict a, double *restrict b"


def each(count: int, template: str) -> str:
    """The template once for each number, which takes the place of `@`; `$` is the next one."""
    return "".join(template.replace("@", str(k)).replace("$", str(k + 1)) + "\n"
                   for k in range(count))


def function(body: str, parameters: str = POINTERS) -> str:
    return f"void work({parameters}) {{\n{body}}}\n"


def loop(body: str, header: str = LOOP) -> str:
    return f"{header} {{\n{body}}}\n"


def program(body: str) -> str:
    return ("int main(int argc, char **argv) {\nint n = atoi(argv[1]);\n"
            "double *a = calloc(n, sizeof *a), *b = calloc(n, sizeof *b);\n"
            f'{body}printf("%f\\n", a[0]);\n}}\n')


HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n"
TIME_LOOP = "for (int t = 0; t < 1000; t++)"
SWEEP = LOOP + " a[i] = a[i] * @ + b[i];"

SHAPES: dict[str, Callable[[int], str]] = {
    # Many loops.
    "functions": lambda n: each(n, f"void f@({POINTERS}) {{ {SWEEP} }}"),
    "calls": lambda n: HEADERS
    + each(n, f"static void f@(int n, double *a, double *b) {{ {SWEEP} }}")
    + program(loop(each(n, "f@(n, a, b);"), TIME_LOOP)),
    "same-arrays": lambda n: function(each(n, SWEEP)),
    "own-arrays": lambda n: each(n, "double a@[1000000];")
    + function(each(n, LOOP + " a@[i] = i * 0.5;"), "int n"),
    "pipeline": lambda n: each(n + 1, "static double a@[1000000];")
    + function(loop(each(n, LOOP + " a$[i] = a@[i] * 0.5;"), TIME_LOOP), "int n"),
    "own-blocks": lambda n: HEADERS + program(
        each(n, f"double *c@ = malloc(n * sizeof *c@);\n{LOOP} c@[i] = b[i] + @;\n"
                f"{LOOP} a[i] += c@[i];\nfree(c@);")),
    "one-counter": lambda n: function(
        "int i;\ndouble t;\n" + each(n, "/* Sweep @. */\nfor (i = 0; i < n; i++) "
                                        "{ t = b[i] + @; a[i] += t * t; }")),
    "host-code": lambda n: HEADERS + program(loop(each(n, SWEEP + "\na[0] = @;"), TIME_LOOP)),
    "recurrences": lambda n: function(each(n, LOOP + " a[i + 1] = a[i] * a[i] + @;")),
    "interchanges": lambda n: each(
        n, "void f@(int n, double a[restrict][2000]) {\nfor (int j = 1; j < n; j++)\n"
           + LOOP + " a[j][i] = a[j - 1][i] * a[j - 1][i] + @;\n}"),
    # Long functions.
    "branches-before": lambda n: function(
        each(n, "int t@ = n + @;\nif (t@ > 100) b[@] = t@; else b[@] = 0;") + each(1, SWEEP)),
    "branches-between": lambda n: function(
        each(n, "int t@ = n - @;\nif (t@ > 100) { for (int i = 0; i < t@; i++) a[i] += b[i]; }")),
    # Long loop bodies.
    "temporaries": lambda n: function(loop(
        "double t0 = b[i];\n" + each(n, "double t$ = t@ * t@ + @;") + f"a[i] = t{n};\n")),
    "branches": lambda n: function(loop(
        each(n, "double t@ = b[i] * @;\nif (t@ > 1) a[i] += t@; else a[i] -= t@;"))),
    "outer-temporaries": lambda n: function(each(n, "double t@;") + loop(
        each(n, "t@ = b[i] * @;\nif (t@ > 1) a[i] += t@;"))),
    "read-offsets": lambda n: function(loop(each(n, "a[i] += b[i + @];"))),
    "write-offsets": lambda n: function(loop(each(n, f"a[{n} * i + @] = b[i] * @;"))),
    "columns": lambda n: function(loop(each(n, "a[i][@] = a[i][@] * b[i];")),
                                  f"int n, double a[restrict][{n}], double *restrict b"),
    "many-arrays": lambda n: each(n, "double a@[1000000];")
    + function(loop(each(n, "a@[i] = i * @;")), "int n"),
}


def seconds_for(pwadvise: str, source: Path) -> float:
    command = [pwadvise, str(source), "--emit=omp-target", "-o", str(source.with_suffix(".out"))]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"pwadvise failed on {source.name}")
    return float(usage.ru_utime + usage.ru_stime)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help=f"some of: {', '.join(SHAPES)}")
    parser.add_argument("--pwadvise", default="build/bin/pwadvise")
    parser.add_argument("--size", type=int, default=100, help="the smaller of the two")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="only write the programs there")
    options = parser.parse_args()
    if unknown := set(options.shapes) - set(SHAPES):
        parser.error(f"no such shape: {', '.join(sorted(unknown))}")

    sizes = (options.size, 10 * options.size)
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        if not options.keep:
            print(f"{'shape':20}{sizes[0]:8}{sizes[1]:8}   ratio")
        for name in options.shapes or SHAPES:
            sources = [folder / f"{name}-{size}.c" for size in sizes]
            for source, size in zip(sources, sizes):
                source.write_text(SHAPES[name](size))
            if options.keep:
                continue
            small, large = (min(seconds_for(options.pwadvise, source) for _ in range(options.runs))
                            for source in sources)
            print(f"{name:20}{small:8.3f}{large:8.3f}{large / small:8.1f}", flush=True)


if __name__ == "__main__":
    main()
