#include "frontend/Invocation.h"

#include "frontend/Files.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Tooling/ArgumentsAdjusters.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <filesystem>

namespace pwadvise::frontend {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr const char *ShimFolder = "/pwadvise-include", *EmptyFile = "/pwadvise-include/empty";

/// Clang's omp.h uses directives of its own if `_OPENMP` is defined, and they are not parsed here.
constexpr const char *OmpShim = R"(
#pragma push_macro("_OPENMP")
#undef _OPENMP
#include_next <omp.h>
#pragma pop_macro("_OPENMP")
)";

/// An installation has a copy of Clang's own headers, since the machine may have no Clang.
std::string findResourceFolder() {
  const fs::path program = llvm::sys::fs::getMainExecutable("", nullptr);
  const fs::path own = program.parent_path().parent_path() / "lib/pwadvise/clang";
  std::error_code absent;
  return fs::exists(own / "include/stddef.h", absent) ? own.string() : CLANG_RESOURCE_DIRECTORY;
}

/// Only GCC has openacc.h and quadmath.h. These are the headers of its newest version here.
std::string findGccHeaders() {
  std::string best;
  std::error_code absent;
  for (const char *root : {"/usr/lib/gcc", "/usr/lib64/gcc", "/usr/local/lib/gcc"})
    for (const auto &machine : fs::directory_iterator(root, absent))
      for (const auto &version : fs::directory_iterator(machine, absent))
        if (const fs::path folder = version.path() / "include";
            fs::exists(folder / "openacc.h", absent) &&
            StringRef(folder.native()).compare_numeric(best) > 0)
          best = folder;
  return best;
}

class QuietCheck : public clang::SyntaxOnlyAction {
  bool BeginInvocation(clang::CompilerInstance &compiler) override {
    compiler.getDiagnosticOpts().ShowCarets = false; // Or Clang prints a count of errors.
    return true;
  }
};

class ComplaintCollector : public clang::DiagnosticConsumer {
public:
  explicit ComplaintCollector(const std::string &name) : name(name) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override {
    if (level >= clang::DiagnosticsEngine::Error) {
      llvm::SmallString<128> message;
      info.FormatDiagnostic(message);
      all.push_back({message.str().str()});
    }
    if (all.empty() || info.getLocation().isInvalid()) return;
    const clang::PresumedLoc place = info.getSourceManager().getPresumedLoc(info.getLocation());
    if (place.isValid() && place.getFilename() == name) all.back().lines.push_back(place.getLine());
  }

  std::vector<Complaint> all;

private:
  const std::string &name;
};

} // namespace

std::vector<std::string> commandFor(const std::string &name, const Flags &flags,
                                    std::optional<Target> target) {
  static const std::string resources = findResourceFolder(), gccHeaders = findGccHeaders();
  // GCC 12 only warns of these, and old scientific C is full of them.
  std::vector<std::string> command = {"clang",
                                      "-resource-dir",
                                      resources,
                                      "-Wno-implicit-function-declaration",
                                      "-Wno-implicit-int",
                                      "-Wno-int-conversion",
                                      "-Wno-incompatible-pointer-types",
                                      "-Wno-incompatible-function-pointer-types"};
  bool hasOpenMp = target && isOpenMp(*target), hasOpenAcc = target && isOpenAcc(*target);
  for (size_t at = 0; at < flags.size(); ++at) {
    const StringRef flag = flags[at];
    hasOpenMp |= flag == "-fopenmp";
    hasOpenAcc |= flag == "-fopenacc" && !target;
    // Or the driver would look for a precompiled header beside it.
    if (flag == "-include" && at + 1 < flags.size() && command.back() != "-Xclang")
      command.insert(command.end(), {"-Xclang", "-include", "-Xclang", flags[++at]});
    // Directives are read as text, so the compiler must not turn them into nodes of its own.
    else if (!flag.starts_with("-fopenmp") && !flag.starts_with("-fopenacc") &&
             !flag.starts_with("-foffload") && !flag.starts_with("--offload") &&
             !flag.starts_with("-fmodules"))
      command.push_back(flag.str());
  }
  if (hasOpenMp) command.emplace_back("-D_OPENMP=202011");
  if (hasOpenAcc) command.emplace_back("-D_OPENACC=201711");
  if (!gccHeaders.empty()) command.insert(command.end(), {"-idirafter", gccHeaders});
  command.insert(command.end(), {"-isystem", ShimFolder, "-w", "-fsyntax-only",
                                 name.starts_with('-') ? "./" + name : name});

  using namespace clang::tooling;
  return combineAdjusters(getClangStripOutputAdjuster(),
                          getClangStripDependencyFileAdjuster())(command, name);
}

llvm::IntrusiveRefCntPtr<clang::FileManager> filesForClang(const Texts &texts) {
  auto shims = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(ordinaryFiles());
  files->pushOverlay(shims);
  shims->addFile(std::string(ShimFolder) + "/omp.h", 0, llvm::MemoryBuffer::getMemBuffer(OmpShim));
  for (const auto &[path, text] : texts)
    if (!llvm::sys::fs::exists(path)) shims->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(""));
  return llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), files);
}

std::vector<Complaint> errorsInCxx(const std::string &text, const std::string &name,
                                   const Flags &flags) {
  const std::string path = std::string(ShimFolder) + "/text.cpp";
  std::vector<std::string> command = commandFor(path, flags, std::nullopt);
  std::erase(command, "-w");
  command.emplace_back("-ferror-limit=0");
  auto own = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  own->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(text));
  auto both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(ordinaryFiles());
  both->pushOverlay(own);
  const auto files =
      llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), both);
  ComplaintCollector collector(name);
  clang::tooling::ToolInvocation invocation(command, std::make_unique<QuietCheck>(), files.get());
  invocation.setDiagnosticConsumer(&collector);
  invocation.run();
  return collector.all;
}

bool areAccepted(const Flags &flags, bool isCxx) {
  Flags all = {"-x", isCxx ? "c++" : "c"};
  llvm::append_range(all, flags);
  const auto files = filesForClang({{EmptyFile, ""}});
  clang::DiagnosticConsumer counter;
  clang::tooling::ToolInvocation invocation(commandFor(EmptyFile, all, std::nullopt),
                                            std::make_unique<QuietCheck>(), files.get());
  invocation.setDiagnosticConsumer(&counter);
  return invocation.run() && counter.getNumErrors() == 0;
}

} // namespace pwadvise::frontend
