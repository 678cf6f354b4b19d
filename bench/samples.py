#!/usr/bin/env python3
"""Times six samples as pwadvise rewrites them, against reference versions in CUDA.

`build DIR` makes a bundle for each and copies this script to DIR/run. On a machine with an NVIDIA
GPU, DIR/run then prints the tables.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean
from typing import Any

MODELS = ("omp", "omp-target", "acc", "cuda")
REFERENCE = "CUDA"  # The version in bench/cuda, where "cuda" is the rewrite.


@dataclass
class Sample:
    name: str
    arguments: str
    # For each CUDA kernel that waits on memory, the bytes that one launch cannot avoid moving.
    traffic: dict[str, float] = field(default_factory=dict)
    flags: tuple[str, ...] = ()


GRID = 8192 * 8192
ROWS, ENTRIES_IN_ROW = 4_000_000, 12.5
SAMPLES = (
    Sample("heat", "8192 20", {"step": 16 * GRID}),
    Sample("laplace", "10", {"relax": 16 * GRID, "accept": 24 * GRID}, ("-DN=8192",)),
    Sample("spmv", f"{ROWS} 5", {"multiply": ROWS * (12 * ENTRIES_IN_ROW + 20)}),
    Sample("histogram", "30000000"),
    Sample("nbody", "16384 3"),
    Sample("lattice", "32 10", {"sweep": 2 * 4 * 144 * 32**4}),
)


def find_nvcc() -> Path:
    """The one that `make cuda` installs, or else the one on PATH."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    nvcc = Path(os.environ.get("PWADVISE_CUDA") or data / "pwadvise/cuda-12", "bin", "nvcc")
    return nvcc if nvcc.exists() else Path("nvcc")


def build(folder: Path, pwadvise: str, nvcc: Path) -> None:
    here = Path(__file__).resolve().parent
    folder.mkdir(parents=True, exist_ok=True)
    for sample in SAMPLES:
        subprocess.run([pwadvise, here.parent / "samples" / f"{sample.name}.c", "--benchmark",
                        "--tune", "--cost-model=off", f"--run-args={sample.arguments}",
                        f"--reference={here / 'cuda' / sample.name}.cu",
                        f"--bundle={folder / sample.name}", "--", *sample.flags], check=True)
    subprocess.run([nvcc, "-O3", here / "cuda" / "copy.cu", "-o", folder / "copy"], check=True)
    shutil.copy(__file__, folder / "run")


def measure(bundle: Path, runs: int) -> dict[str, Any]:
    """Each version's times. Ends the program unless all of them give the original's answer."""
    print(f"running {bundle.name}", file=sys.stderr)
    done = subprocess.run([bundle / "run", "--format=json", f"--runs={runs}"],
                          capture_output=True, text=True, check=False)
    if not done.stdout:
        sys.exit(done.stderr)
    outcome = json.loads(done.stdout)["validation"]
    if outcome["verdict"] != "passed":
        sys.exit(f"{bundle.name}: {outcome['verdict']}: {outcome['summary']}")
    times = {each["name"]: each["times"] for each in outcome["standings"]}
    if times[REFERENCE]["kernels"] is None:
        sys.exit("kernel times need libcupti.so, which the CUDA toolkit has")
    print("  kernels, ms:", *(f"{name} {1e3 * own['kernels']:.2f}" for name, own in times.items()
                              if own["kernels"] is not None), file=sys.stderr)
    return times


def bandwidth(times: dict[str, Any], kernel: str, bytes_moved: float) -> float:
    found = next(each for each in times[REFERENCE]["byKernel"]
                 if each["name"].startswith(f"{kernel}("))
    return float(bytes_moved * found["launches"] / found["seconds"])


def print_table(title: str, header: tuple[str, ...], rows: list[tuple[str, ...]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ("---",) * len(header), *rows):
        print("|", " | ".join(row), "|")


def report(results: dict[str, dict[str, Any]], copy: float) -> None:
    versions = ("sequential", *MODELS, REFERENCE)
    print_table("Whole program, ms", ("", *versions), [
        (name, *(f"{1e3 * times[each]['whole']:.0f}" for each in versions))
        for name, times in results.items()])

    models = MODELS[1:]
    shares = {model: {name: times[REFERENCE]["kernels"] / times[model]["kernels"]
                      for name, times in results.items()} for model in models}
    print_table("Kernels, ms, and their speed as a share of CUDA's", ("", REFERENCE, *models), [
        *((name, f"{1e3 * times[REFERENCE]['kernels']:.2f}",
           *(f"{1e3 * times[model]['kernels']:.2f} ({shares[model][name]:.0%})"
             for model in models)) for name, times in results.items()),
        ("geometric mean", "", *(f"{geometric_mean(shares[model].values()):.0%}"
                                 for model in models))])

    speeds = {f"{sample.name}: {kernel}": bandwidth(results[sample.name], kernel, moved)
              for sample in SAMPLES if sample.name in results
              for kernel, moved in sample.traffic.items()}
    print_table(f"CUDA kernels, against a copy at {copy / 1e12:.2f} TB/s", ("", "TB/s", "share"),
                [(name, f"{speed / 1e12:.2f}", f"{speed / copy:.0%}")
                 for name, speed in speeds.items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="of each program; medians are shown")
    parser.add_argument("--json", type=Path, help="also write every time, by kernel, to this file")
    parser.add_argument("--only", action="append", choices=[each.name for each in SAMPLES],
                        help="run just this sample; may be repeated")
    builder = parser.add_subparsers(dest="command").add_parser("build")
    builder.add_argument("folder", type=Path)
    builder.add_argument("--pwadvise", default="pwadvise")
    options = parser.parse_args()
    if options.command == "build":
        build(options.folder, options.pwadvise, find_nvcc())
        return

    folder = Path(__file__).resolve().parent
    if not (folder / "copy").exists():
        parser.error("this is not a built benchmark; use 'build DIR', and then DIR/run")
    copy = float(subprocess.run([folder / "copy"], capture_output=True, check=True).stdout)
    results = {}
    for sample in SAMPLES:
        if options.only and sample.name not in options.only:
            continue
        results[sample.name] = measure(folder / sample.name, options.runs)
        if options.json:  # After each, so that a run which is cut short leaves what it has.
            options.json.write_text(json.dumps(results, indent=1))
    report(results, copy)


if __name__ == "__main__":
    main()
