#include "validate/Cuda.h"

#include "validate/Process.h"
#include "validate/Stop.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <algorithm>

namespace pwadvise::validate {
namespace {

std::optional<Path> pathIn(const char *variable) {
  const char *value = std::getenv(variable);
  if (!value || !*value) return std::nullopt;
  return absolute(Path(value));
}

bool isCuda12(const Path &folder) {
  const Path assembler = folder / "bin" / "ptxas";
  return llvm::sys::fs::can_execute(assembler.string()) && exists(folder / "nvvm" / "libdevice") &&
         isCuda12Assembler(assembler);
}

std::vector<Path> usualFolders() {
  std::vector<Path> folders;
  if (auto data = pathIn("XDG_DATA_HOME"))
    folders.push_back(*data / "pwadvise/cuda-12");
  else if (auto home = pathIn("HOME"))
    folders.push_back(*home / ".local/share/pwadvise/cuda-12");
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    if (auto folder = pathIn(variable)) folders.push_back(*folder);
  if (auto assembler = llvm::sys::findProgramByName("ptxas"))
    folders.push_back(canonical(Path(*assembler)).parent_path().parent_path());

  std::vector<Path> installed;
  std::error_code absent;
  for (const auto &entry : std::filesystem::directory_iterator("/usr/local", absent))
    if (entry.path().filename().string().starts_with("cuda")) installed.push_back(entry.path());
  std::ranges::sort(installed, std::greater());
  folders.insert(folders.end(), installed.begin(), installed.end());
  return folders;
}

} // namespace

bool isCuda12Assembler(const Path &ptxas) {
  return execute({ptxas, {"--version"}}).output.find("release 12.") != std::string::npos;
}

Path findCuda12() {
  if (auto chosen = pathIn("PWADVISE_CUDA")) {
    if (isCuda12(*chosen)) return *chosen;
    throw Stop{Verdict::NotRun, "PWADVISE_CUDA is " + chosen->string() +
                                    ", which is not CUDA 12, the version that Clang 19 needs"};
  }
  for (const Path &folder : usualFolders())
    if (isCuda12(folder)) return folder;
  throw Stop{Verdict::NotRun, "Clang 19 needs CUDA 12 to build for a GPU; run 'make cuda' or "
                              "share/pwadvise/install-cuda, or set "
                              "PWADVISE_CUDA to the folder of a CUDA 12 toolkit"};
}

Path findNvccProgram() {
  const std::optional<Path> chosen = pathIn("PWADVISE_CUDA");
  for (const Path &folder : chosen ? std::vector{*chosen} : usualFolders())
    if (llvm::sys::fs::can_execute((folder / "bin" / "nvcc").string()))
      return folder / "bin" / "nvcc";
  throw Stop{Verdict::NotRun, "nvcc was not found; run 'make cuda' or share/pwadvise/install-cuda, "
                              "or set PWADVISE_CUDA to the folder of a CUDA toolkit"};
}

Path findCudaRuntime() {
  const Path toolkit = findNvccProgram().parent_path().parent_path();
  for (const char *folder : {"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"})
    if (Path library = toolkit / folder / "libcudart_static.a"; exists(library)) return library;
  throw Stop{Verdict::NotRun,
             "the CUDA toolkit in " + toolkit.string() + " has no libcudart_static.a"};
}

} // namespace pwadvise::validate
