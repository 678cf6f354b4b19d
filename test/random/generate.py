#!/usr/bin/env python3
"""Prints a C file with one random loop program for each seed.

  from 1       loop nests                       kernel.py
  from 100001  time loops                       stepper.py
  from 200001  loops that carry dependences     chains.py

A program is a function and a few calls of it, each of which prints one line. Its names begin with
`pSEED_`, and its text does not depend on the other seeds in the file.

Up to seed 200000, the calls are first tried in a traced build. Those that have undefined behaviour
or inexact sums are dropped, and the others get arrays that end at the last element that they touch.
"""

import argparse
import random
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from chains import Chain
from kernel import ELEMENTS, Kernel, Lines, block
from stepper import Stepper

INPUTS = Path(__file__).resolve().parent / "Inputs"
FIRST_STEPPER = 100_001  # From this seed on, programs have time loops.
FIRST_CHAIN = 200_001  # From this one on, their loops carry dependences.
APART = 99  # The shift that gives `b` a block of its own. Any other makes it `a + shift`.
SUFFIXES = {"double": "double", "int": "int", "struct cell": "cell"}
BUSY = [(5, 5, 0), (6, 4, 1), (4, 7, 2), (8, 8, 1), (13, 3, 3), (7, 5, -1), (9, 2, -2)]
EDGES = [(0, 3, 1), (3, 0, 0), (1, 1, 1), (-2, -3, -1), (2, 2, 5), (7, -1, -3), (-1, 4, 0),
         (0, 0, 0)]


class Arguments(NamedTuple):
    n: int
    m: int
    k: int
    shift: int
    kind: int  # Of the index array, and of the rows' layout.


@dataclass
class Call:
    arguments: Arguments
    iterations: int
    rows: int
    columns: int
    extents: dict[str, tuple[int, int]]  # The first subscript and the end, widened to hold 0.


@dataclass
class Program:
    seed: int
    loops: int
    calls: int
    text: str


def kernel_for(seed: int, attempt: int, traced: bool) -> Kernel:
    return (Stepper if seed >= FIRST_STEPPER else Kernel)(seed, attempt, traced)


def spell(seed: int, lines: Lines) -> str:
    return "\n".join(lines).replace("@", f"p{seed}_") + "\n"


def candidates(kernel: Kernel) -> list[Arguments]:
    rng = random.Random(kernel.seed)
    sizes = rng.sample(BUSY, 5) + rng.sample(EDGES, 3)
    if kernel.size_type == "size_t":  # pwadvise assumes that sizes stay below 2^63.
        sizes = [(max(n, 0), max(m, 0), k) for n, m, k in sizes]
    shifts = [APART, 0, 0, 1, -1, 2, 5, -7, 13] if overlaps(kernel) else [APART]
    return [Arguments(n, m, k, rng.choice(shifts), rng.randrange(5)) for n, m, k in sizes]


def overlaps(kernel: Kernel) -> bool:
    return kernel.overlapping and {"a", "b"} <= kernel.arrays


def arrays(kernel: Kernel) -> list[str]:
    return [name for name in ELEMENTS if name in kernel.arrays]


def fill(name: str, first: str, end: str) -> str:
    if name == "x":
        return f"fill_index(x, {first}, {end}, kind);"
    return f"fill_{SUFFIXES[ELEMENTS[name]]}({name}, {first}, {end}, {list(ELEMENTS).index(name)});"


def traced_program(kernel: Kernel) -> str:
    body = []
    for name in arrays(kernel):
        body += [f"{ELEMENTS[name]} *{name} = origin({list(ELEMENTS).index(name)});",
                 fill(name, "-Reach", "Reach")]
    if overlaps(kernel):
        body.append(f"if (shift != {APART}) b = PLUS(a, shift);")
    if "r" in kernel.arrays:
        body.append("double **r = new_rows(MostRows, MostRows, kind % 3);")
    head = "static void @run(int n, int m, int k, int shift, int kind)"
    return spell(kernel.seed, kernel.definitions() + block(head, body + kernel.invocation()))


def trace(kernels: Sequence[Kernel]) -> list[list[Call]]:
    """The calls of each kernel that are fit to run."""
    calls = [f"trace(p{kernel.seed}_run, {', '.join(map(str, arguments))});"
             for kernel in kernels for arguments in candidates(kernel)]
    source = "".join([(INPUTS / "prelude.h").read_text(), (INPUTS / "tracer.h").read_text(),
                      *map(traced_program, kernels), *block("int main(void)", calls)])
    with tempfile.TemporaryDirectory() as folder:
        # Clang, because GCC folds some overflows away before its sanitiser sees them.
        subprocess.run(["clang-19", "-w", "-fsanitize=undefined", "-fsanitize-trap=all", "-xc", "-",
                        "-o", f"{folder}/trace", "-lm"], input=source, text=True, check=True)
        lines = iter(subprocess.check_output(f"{folder}/trace", text=True).splitlines())

    result: list[list[Call]] = []
    for kernel in kernels:
        result.append([])
        for arguments in candidates(kernel):
            if numbers := [int(word) for word in next(lines).split()]:
                extents = dict(zip(ELEMENTS, zip(numbers[3::2], numbers[4::2])))
                if kernel.swaps:  # Such arrays are equally long.
                    (first, end), (other_first, other_end) = extents["a"], extents["b"]
                    extents["a"] = extents["b"] = min(first, other_first), max(end, other_end)
                result[-1].append(Call(arguments, numbers[0], numbers[1], numbers[2], extents))
    return result


def program(kernel: Kernel, calls: list[Call]) -> Program:
    rng = random.Random(f"calls {kernel.seed}")
    if rng.random() < 0.15:  # With one caller, its arguments are facts about the loop.
        calls = [max(calls, key=lambda call: call.iterations)]
    constant = "hide({})" if rng.random() < 0.5 else "{}"

    parameters = [f"int {name}" for name in Arguments._fields]
    values = [list(call.arguments) for call in calls]
    before: Lines = []
    after: Lines = []
    for name in arrays(kernel):
        element, memory = ELEMENTS[name], f"{name}_block"
        extents = [call.extents[name] for call in calls]
        parameters.append(f"int {name}_size")
        for row, (first, end) in zip(values, extents):
            row.append(end - first)
        allocation = f"malloc({name}_size * sizeof({element}))"
        if any(first for first, _ in extents):
            parameters.append(f"int {name}_before")
            for row, (first, _) in zip(values, extents):
                row.append(-first)
            before += [f"{element} *{memory} = {allocation}, *{name} = {memory} + {name}_before;",
                       fill(name, f"-{name}_before", f"{name}_size - {name}_before")]
        else:
            if name == "b" and overlaps(kernel):
                before.append(f"{element} *{memory} = {allocation}, *{name} = {memory};")
            else:
                memory = name
                before.append(f"{element} *{name} = {allocation};")
            before.append(fill(name, "0", f"{name}_size"))
        after.append(f"show_{SUFFIXES[element]}({memory}, {name}_size), free({memory});")
    if overlaps(kernel):
        before.append(f"if (shift != {APART}) b = a + shift;")
    if "r" in kernel.arrays:
        parameters += ["int rows", "int columns"]
        for row, call in zip(values, calls):
            row += [call.rows, call.columns]
        before.append("double **r = new_rows(rows, columns, kind % 3);")
        after.append("show_and_free_rows(r, rows, columns, kind % 3);")

    results = {"total": "&@total, 1", "last": "&@last, 1", "table": "@table, 16",
               "grid": "(double *)@grid, 192"}
    after += [f"show_double({results[name]});" for name in results if name in kernel.globals]
    if kernel.passing == "view":
        after.append('printf(" %.17g", v.sum + 0.0);')
    label = f'printf("p{kernel.seed}_run(%d, %d, %d, %d, %d):", n, m, k, shift, kind);'
    run = block(f"static void @run({', '.join(parameters)})",
                [*before, label, *kernel.invocation(), *after, 'printf("\\n"), fflush(stdout);'])
    main = block("static void @main(void)",
                 [f"@run({', '.join(map(constant.format, row))});" for row in values])
    return Program(kernel.seed, kernel.loops, len(calls),
                   spell(kernel.seed, ["", f"/* Seed {kernel.seed} */", *kernel.definitions(), *run,
                                       *main]))


def chain_program(seed: int) -> Program:
    chain = Chain(seed)
    calls = chain.calls()
    lines = ["", f"/* Seed {seed} */", *chain.program(chain.body, calls)]
    return Program(seed, chain.loops, len(calls), spell(seed, lines))


def generate(seeds: Sequence[int]) -> list[Program]:
    """One program a seed. A function that no call keeps busy is replaced by the seed's next."""
    done = {seed: chain_program(seed) for seed in seeds if seed >= FIRST_CHAIN}
    attempt = 0
    while pending := sorted(set(seeds) - set(done)):
        traced = trace([kernel_for(seed, attempt, True) for seed in pending])
        for seed, calls in zip(pending, traced):
            if any(call.iterations >= 4 for call in calls):
                done[seed] = program(kernel_for(seed, attempt, False), calls)
        attempt += 1
    return [done[seed] for seed in sorted(done)]


def assemble(programs: Sequence[Program]) -> str:
    main = block("int main(void)", [f"p{each.seed}_main();" for each in programs])
    prelude = (INPUTS / "prelude.h").read_text()
    if any(each.seed >= FIRST_CHAIN for each in programs):
        prelude += "\n" + (INPUTS / "chains.h").read_text()
    return "".join([prelude, *(each.text for each in programs), "\n", "\n".join(main), "\n"])


def seed_range(text: str) -> range:
    """Reads `7`, or `1-50` with both ends included."""
    first, _, last = text.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    if not seeds:
        raise ValueError(text)
    return seeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("seeds", type=seed_range, help="SEED or FIRST-LAST")
    print(assemble(generate(parser.parse_args().seeds)), end="")


if __name__ == "__main__":
    main()
