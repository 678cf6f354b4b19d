#!/usr/bin/env python3
"""Runs random loop programs through check-rewrite, with the pwadvise that is on the PATH.

Programs are checked many to a file. One that fails is checked again alone, and left in
FOLDER/SEED-MODEL.c with the output in a .log beside it; `generate.py SEED` prints it again. The
exit status is 1 if a program fails, or if some model had no loop rewritten.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from generate import Program, assemble, generate, seed_range

CHECK_REWRITE = Path(__file__).resolve().parent.parent / "tools" / "check-rewrite"
MODELS = ["omp", "omp-target", "acc", "acc-kernels", "cuda"]


def execute(command: Sequence[str | Path], seconds: int) -> tuple[bool, str]:
    """Whether the command succeeded in time, and what it printed."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          errors="replace", start_new_session=True) as process:
        try:
            output = process.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return False, process.communicate()[0] + f"timed out after {seconds} s\n"
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    return process.returncode == 0, output


def check_original(programs: Sequence[Program], folder: Path) -> None:
    """Stops if the generator is at fault, so that pwadvise is not blamed."""
    source, binary = folder / "original.c", folder / "original"
    source.write_text(assemble(programs))
    subprocess.run(["gcc", "-w", "-fsanitize=address,undefined", "-fno-sanitize-recover=all",
                    source, "-o", binary, "-lm"], check=True)
    passed, output = execute(["env", "ASAN_OPTIONS=detect_leaks=0", binary], 60)
    if not passed:
        sys.exit(f"{output[-4000:]}\n{source} fails before it is rewritten: a fault of generate.py")


@dataclass
class Checker:
    """Checks programs in one model. Rewrites are counted only in files that pass."""

    model: str
    folder: Path
    passed: int = 0
    rewritten_loops: int = 0
    rewritten_programs: int = 0
    failures: list[Path] = field(default_factory=list)

    def check(self, programs: Sequence[Program]) -> None:
        source, work = self.folder / "batch.c", self.folder / "work"
        source.write_text(assemble(programs))
        passed, output = execute([CHECK_REWRITE, source, work, self.model], 60 + 3 * len(programs))
        if passed:
            self.count(len(programs), work)
        elif len(programs) == 1:
            self.keep(str(programs[0].seed), assemble(programs), output)
        else:
            known = len(self.failures)
            for part in self.divide(programs, output):
                self.check(part)
            if len(self.failures) == known:  # It fails only together, or only sometimes.
                self.keep(f"{programs[0].seed}-{programs[-1].seed}", assemble(programs), output)

    @staticmethod
    def divide(programs: Sequence[Program], output: str) -> list[Sequence[Program]]:
        """Each program that the output blames, and then the rest; or else two halves."""
        # A crash loses all later lines, so of the lines that are missing only the first counts.
        missing = re.findall(r"^< p(\d+)_", output, re.MULTILINE)
        named = re.findall(r"p(\d+)_", re.sub(r"^< .*", "", output, flags=re.MULTILINE))
        blamed = set(map(int, named + missing[:1]))
        parts: list[Sequence[Program]] = [[each] for each in programs if each.seed in blamed]
        if not parts:
            return [programs[:len(programs) // 2], programs[len(programs) // 2:]]
        rest = [each for each in programs if each.seed not in blamed]
        return parts + [rest] if rest else parts

    def count(self, programs: int, work: Path) -> None:
        self.passed += programs
        summary = (work / f"{self.model}.report").read_text().splitlines()[-1]
        if match := re.search(r"(\d+) rewritten", summary):
            self.rewritten_loops += int(match[1])
        texts = (work / f"{self.model}.c").read_text().split("/* Seed ")[1:]
        self.rewritten_programs += sum("#pragma" in text or "_CU," in text for text in texts)

    def keep(self, name: str, text: str, output: str) -> None:
        path = self.folder / f"{name}-{self.model}.c"
        path.write_text(text)
        path.with_suffix(".log").write_text(output)
        self.failures.append(path)
        print(f"FAILED: {path}", *output.splitlines()[:20], sep="\n  ", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("seeds", type=seed_range, help="SEED or FIRST-LAST")
    parser.add_argument("folder", type=Path, help="for work files and failures")
    parser.add_argument("--model", action="append", choices=MODELS,
                        help="may be repeated (default: omp-target and omp)")
    parser.add_argument("--batch", type=int, default=50, help="programs to a file (default: 50)")
    options = parser.parse_args()
    if options.batch < 1:
        parser.error("--batch must be at least 1")
    if not shutil.which("pwadvise"):
        parser.error("pwadvise is not on the PATH")

    options.folder.mkdir(parents=True, exist_ok=True)
    checkers = [Checker(model, options.folder) for model in options.model or ["omp-target", "omp"]]
    loops = calls = 0
    for start in range(0, len(options.seeds), options.batch):
        programs = generate(options.seeds[start:start + options.batch])
        loops += sum(each.loops for each in programs)
        calls += sum(each.calls for each in programs)
        check_original(programs, options.folder)
        for checker in checkers:
            checker.check(programs)
        print(f"checked up to seed {programs[-1].seed}", file=sys.stderr, flush=True)

    print(f"{len(options.seeds)} programs, {loops} loops, {calls} calls")
    for checker in checkers:
        print(f"{checker.model}: {checker.passed} passed, {len(checker.failures)} failed; "
              f"{checker.rewritten_loops} loops rewritten in {checker.rewritten_programs} programs")
    return int(any(checker.failures or not checker.rewritten_loops for checker in checkers))


if __name__ == "__main__":
    sys.exit(main())
