"""Configures lit. `config` is injected by lit, and filled in by lit.site.cfg.py."""

import os
import shutil
import sys

import lit.formats

config = globals()["config"]

config.name = "pwadvise"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cpp", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.join(config.project_dir, "test")
config.test_exec_root = os.path.join(config.build_dir, "test")

config.environment["PATH"] = os.pathsep.join([
    os.path.join(config.build_dir, "bin"),
    os.path.join(config.test_source_root, "tools"),
    os.environ["PATH"],
])
# The CUDA that the tests write is compiled for a GPU too, if there is an nvcc.
data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
toolkit = os.environ.get("PWADVISE_CUDA") or os.path.join(data, "pwadvise", "cuda-12")
own_nvcc = shutil.which("nvcc", path=os.path.join(toolkit, "bin"))
if own_nvcc:
    config.available_features.add("cuda-12")
    config.substitutions.append(("%cuda-12", toolkit))
if nvcc := own_nvcc or shutil.which("nvcc"):
    config.environment["NVCC"] = nvcc
else:
    globals()["lit_config"].note("there is no nvcc, so CUDA is only run in the emulator;"
                                 " 'make cuda' installs one")
for tool in ("FileCheck", "split-file"):
    config.substitutions.append((rf"\b{tool}\b", os.path.join(config.llvm_dir, "bin", tool)))
config.substitutions.append(("%project", config.project_dir))
config.substitutions.append(("%build", config.build_dir))
config.substitutions.append(("%python", sys.executable))
verdicts = os.path.join(config.test_source_root, "tools", "check-verdicts.py")
config.substitutions.append(("%verdicts", f"{sys.executable} {verdicts}"))
defects = os.path.join(config.test_source_root, "tools", "check-defects.py")
config.substitutions.append(("%defects", f"{sys.executable} {defects}"))
libraries = os.path.join(config.llvm_dir, "lib")
config.substitutions.append(("%device-cc",
                             "clang-19 -O1 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu"
                             f" -Xoffload-linker -lm -Wl,-rpath,{libraries}"))
config.substitutions.append(("%inputs", os.path.join(config.test_source_root, "Inputs")))
