#include "validate/Toolchain.h"

#include "validate/Cuda.h"
#include "validate/Hardware.h"
#include "validate/Process.h"
#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Program.h>

namespace pwadvise::validate {
namespace {

/// The newest compute capability that Clang 19 can build for.
constexpr int newestCapability = 90;

Path findCompiler(std::initializer_list<const char *> names) {
  for (const char *name : names)
    if (auto found = llvm::sys::findProgramByName(name)) return absolute(Path(*found));
  throw Stop{Verdict::NotRun, llvm::formatv("the compiler {0} is not on PATH", *names.begin())};
}

/// The answer to one of a compiler's `-print-...` options.
std::string ask(const Path &compiler, const std::string &option) {
  return llvm::StringRef(execute({compiler, {option}}).output).trim().str();
}

/// Where a compiler would find a library, if it has it.
std::optional<Path> libraryOf(const Path &compiler, const std::string &name) {
  Path found = ask(compiler, "-print-file-name=" + name);
  if (!found.is_absolute()) return std::nullopt;
  return found;
}

bool hasCxx(const Request &request) {
  return llvm::any_of(request.sources, std::mem_fn(&Source::isCxx));
}

Toolchain clangForThreads(const Request &request) {
  return {.place = Place::HostThreads,
          .cCompiler = findCompiler({"clang-19"}),
          .cxxCompiler = hasCxx(request) ? findCompiler({"clang++-19"}) : Path(),
          .commonFlags = {"-Qunused-arguments"},
          .modelFlags = {"-fopenmp"},
          .runtimeFlag = "-fopenmp",
          .directivePrefix = "omp",
          .probe = supportFile("probe-omp.c"),
          .libraries = {supportFile("libomp.so.5")}};
}

/// What the GPU and the host device have in common.
Toolchain clangForDevices(const Request &request) {
  Toolchain tools = clangForThreads(request);
  tools.linkFlags = {"-Wl,--wrap=__tgt_target_kernel"};
  tools.probe = supportFile("probe-omp-target.c");
  tools.libraries.push_back(supportFile("libomptarget.so.19.1"));
  tools.libraries.push_back(supportFile("libLLVM.so.19.1"));
  return tools;
}

Toolchain clangForHostDevice(const Request &request) {
  Toolchain tools = clangForDevices(request);
  tools.place = Place::HostDevice;
  tools.modelFlags.push_back("-fopenmp-targets=" + ask(tools.cCompiler, "-print-target-triple"));
  tools.linkFlags.insert(tools.linkFlags.end(), {"-Xoffload-linker", "-lm"});
  if (hasCxx(request))
    tools.linkFlags.insert(tools.linkFlags.end(), {"-Xoffload-linker", "-lstdc++"});
  return tools;
}

/// Clang's images hold machine code only, which runs on GPUs of the same major version.
std::string architectures(const std::vector<Gpu> &gpus) {
  if (const char *chosen = std::getenv("PWADVISE_GPU_ARCH"); chosen && *chosen) return chosen;
  if (gpus.empty()) return "sm_70,sm_80,sm_90";
  if (gpus.front().capability > newestCapability)
    throw Stop{Verdict::NotRun, "Clang 19 cannot build for the " + gpus.front().name +
                                    "; use --emit=acc or --device=host"};
  return llvm::formatv("sm_{0}", gpus.front().capability);
}

Toolchain clangForGpu(const Request &request, const std::vector<Gpu> &gpus) {
  Toolchain tools = clangForDevices(request);
  // Clang is PREFIX/bin/clang, and the device runtime is in PREFIX/lib.
  const Path runtime = canonical(tools.cCompiler).parent_path().parent_path() / "lib";
  tools.place = Place::Gpu;
  tools.modelFlags.insert(tools.modelFlags.end(),
                          {"--offload-arch=" + architectures(gpus), "-foffload-lto",
                           "--cuda-path=" + findCuda12().string(),
                           "--libomptarget-nvptx-bc-path=" + runtime.string()});
  return tools;
}

/// Makes `-ffp-contract=off` hold on the GPU too, unless the user's flags override it.
void forbidFusing(Toolchain &tools, const Request &request) {
  auto fuses = [](const Source &source) {
    return llvm::is_contained(source.flags, "-ffp-contract=fast");
  };
  if (llvm::any_of(request.sources, fuses)) return;
  const std::string folder = supportFile("unfused").string();
  // GCC splits these options at spaces.
  if (llvm::sys::findProgramByName("nvptx-none-as") && folder.find(' ') == std::string::npos)
    tools.modelFlags.push_back("-foffload-options=nvptx-none=-B" + folder);
  else
    tools.notes.emplace_back("the GPU may fuse multiplications and additions");
}

Toolchain gcc(const Request &request, Place place) {
  Toolchain tools = {.place = place,
                     .cCompiler = findCompiler({"gcc-12", "gcc"}),
                     .cxxCompiler = hasCxx(request) ? findCompiler({"g++-12", "g++"}) : Path(),
                     .modelFlags = {"-fopenacc"},
                     .linkFlags = {"-Wl,--wrap=GOACC_parallel_keyed"},
                     .runtimeFlag = "-lgomp",
                     .directivePrefix = "acc",
                     .probe = supportFile("probe-acc.c")};
  if (auto runtime = libraryOf(tools.cCompiler, "libgomp.so.1")) tools.libraries = {*runtime};

  const auto plugin = libraryOf(tools.cCompiler, "libgomp-plugin-nvptx.so.1");
  if (!plugin || !libraryOf(tools.cCompiler, "accel/nvptx-none/mkoffload")) {
    if (place == Place::Gpu)
      throw Stop{Verdict::NotRun, "GCC cannot build for NVIDIA GPUs; install gcc-12-offload-nvptx"};
    tools.modelFlags.emplace_back("-foffload=disable");
    return tools;
  }

  // Even a run on the host then shows that the loops compile for a GPU. The driver compiles this
  // PTX for any newer GPU when the program starts. Unless told not to verify, GCC shows it to
  // whichever ptxas is on PATH, and CUDA 13's rejects sm_70.
  tools.modelFlags.insert(tools.modelFlags.end(),
                          {"-foffload=nvptx-none", "-foffload-options=-lm",
                           "-foffload-options=-latomic",
                           "-foffload-options=nvptx-none=-misa=sm_70 -Wa,--no-verify",
                           "-fcf-protection=none", "-fno-stack-protector"});
  tools.linkFlags.emplace_back("-no-pie");
  if (place == Place::Gpu) forbidFusing(tools, request);
  if (place == Place::Gpu) tools.libraries.push_back(*plugin);
  return tools;
}

Toolchain forHost(const Request &request, Target target) {
  if (isOpenAcc(target)) return gcc(request, Place::HostFallback);
  return offloads(target) ? clangForHostDevice(request) : clangForThreads(request);
}

Toolchain forGpu(const Request &request, Target target, const std::vector<Gpu> &gpus) {
  return isOpenAcc(target) ? gcc(request, Place::Gpu) : clangForGpu(request, gpus);
}

} // namespace

Toolchain findToolchain(const Request &request, Target target, Destination destination) {
  if (!offloads(target) || request.device == DeviceChoice::Host) return forHost(request, target);
  if (destination == Destination::Elsewhere) return forGpu(request, target, {});

  const std::vector<Gpu> gpus = visibleGpus();
  if (request.device == DeviceChoice::Gpu) {
    if (gpus.empty())
      throw Stop{Verdict::NotRun,
                 "no NVIDIA GPU is visible; --bundle=DIR builds for a machine that has one"};
    return forGpu(request, target, gpus);
  }

  if (gpus.empty()) return forHost(request, target);
  try {
    return forGpu(request, target, gpus);
  } catch (const Stop &obstacle) {
    Toolchain tools = forHost(request, target);
    tools.notes.push_back("the GPU was not used: " + obstacle.summary);
    return tools;
  }
}

Toolchain findNvcc(Destination destination) {
  const std::vector<Gpu> gpus =
      destination == Destination::Here ? visibleGpus() : std::vector<Gpu>();
  Toolchain tools = {.cCompiler = findCompiler({"gcc-12", "gcc"}),
                     .cxxCompiler = findCuda12() / "bin" / "nvcc",
                     .modelFlags = {"-O3", "-w", "--fmad=false", "-Xcompiler=-ffp-contract=off"},
                     .linkFlags = {"-Xlinker=--wrap=cudaLaunchKernel"},
                     .probe = supportFile("probe-cuda.c")};
  const std::string all = architectures(gpus);
  for (llvm::StringRef name : llvm::split(all, ','))
    tools.modelFlags.push_back(
        llvm::formatv("-gencode=arch=compute_{0},code={1}", name.rsplit('_').second, name));
  return tools;
}

Path supportFile(const std::string &name) {
  const Path prefix = canonical(Path("/proc/self/exe")).parent_path().parent_path();
  Path file = prefix / "lib" / "pwadvise" / name;
  if (!exists(file)) throw Stop{Verdict::NotRun, "a part of pwadvise is missing: " + file.string()};
  return file;
}

} // namespace pwadvise::validate
