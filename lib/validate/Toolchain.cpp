#include "validate/Toolchain.h"

#include "validate/Cuda.h"
#include "validate/Installation.h"
#include "validate/Ranks.h"
#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace pwadvise::validate {
namespace {

/// What is asked of a compiler.
struct Wish {
  const Request &request;
  Target target;
  bool onGpu = false;
  std::vector<Gpu> gpus; ///< Empty if they are not known.

  std::string model() const { return nameOf(isOpenAcc(target) ? Target::Acc : target); }
  bool isMetBy(const Mode &mode) const {
    return mode.model == model() && (mode.place == Place::Gpu) == onGpu;
  }
  std::string describe() const {
    return "--emit=" + model() + (onGpu ? " for a GPU" : " for the host");
  }
};

/// A project's own build may compile more than the sources that were analysed.
bool hasCxx(const Request &request) {
  return !request.project.buildCommand.empty() ||
         llvm::any_of(request.sources, std::mem_fn(&Source::isCxx));
}

bool asksForFusing(const Request &request) {
  return llvm::any_of(request.sources, [](const Source &source) {
    return llvm::is_contained(source.flags, "-ffp-contract=fast");
  });
}

/// The newest architecture also gets PTX, which the driver compiles for any later GPU.
Flags nvccFlagsFor(const Path &nvcc, const std::vector<Gpu> &gpus, bool mayFuse) {
  Flags flags = {"-O3", "-w", "-std=c++17", "-Xcompiler=-ffp-contract=off,-fPIC"};
  if (!mayFuse) flags.emplace_back("--fmad=false");
  std::string all = architecturesFor(gpus);
  if (gpus.empty() && !isCuda12Assembler(nvcc)) all = replaced(all, "sm_70", "sm_75");
  for (llvm::StringRef name : llvm::split(all, ','))
    flags.push_back(llvm::formatv(all.ends_with(name)
                                      ? "-gencode=arch=compute_{0},code=[{1},compute_{0}]"
                                      : "-gencode=arch=compute_{0},code={1}",
                                  name.rsplit('_').second, name));
  return flags;
}

void addKernelCompiler(Toolchain &tools, const Compiler &compiler, const Wish &wish) {
  tools.directivePrefix.clear();
  if (wish.onGpu) {
    tools.kernelCompiler = findNvccProgram();
    tools.kernelFlags = nvccFlagsFor(tools.kernelCompiler, wish.gpus, asksForFusing(wish.request));
  } else {
    tools.kernelCompiler = findCompiler(compiler.cxx);
    tools.kernelFlags = {"-std=gnu++17",      "-O2",   "-w", "-Wno-narrowing",
                         "-ffp-contract=off", "-fPIC", "-x", "c++"};
  }
}

/// Makes `-ffp-contract=off` hold on the GPU too, unless the user's flags override it.
void forbidFusing(Toolchain &tools, const Mode &mode, const Installation &installation,
                  const Request &request) {
  if (mode.unfuse.empty() || asksForFusing(request)) return;
  const std::string flag = installation.expand(mode.unfuse);
  // A driver splits at spaces the options that it passes on.
  if (!llvm::is_contained(flag, ' ') && (mode.unfuseNeeds.empty() || findProgram(mode.unfuseNeeds)))
    tools.modelFlags.push_back(flag);
  else
    tools.notes.emplace_back("the GPU may fuse multiplications and additions");
}

Toolchain toolchainOf(const Compiler &compiler, const Mode &mode, const Installation &installation,
                      const Wish &wish) {
  Toolchain tools = {.place = mode.place,
                     .family = compiler.family,
                     .cCompiler = installation.path(),
                     .commonFlags = installation.expand(compiler.flags),
                     .modelFlags = installation.expand(mode.flags),
                     .linkFlags = installation.expand(mode.link),
                     .runtimeFlag = installation.expand(mode.runtime),
                     .directivePrefix = isOpenAcc(wish.target) ? "acc" : "omp",
                     .probe = supportFile(installation.expand(mode.probe))};
  if (hasCxx(wish.request)) {
    tools.cxxCompiler = findCompiler(compiler.cxx);
    llvm::append_range(tools.linkFlags, installation.expand(mode.linkCxx));
  }
  for (const std::string &library : mode.libraries)
    if (auto found = installation.locate(library)) tools.libraries.push_back(*found);
  forbidFusing(tools, mode, installation, wish.request);
  if (wish.target == Target::Cuda) addKernelCompiler(tools, compiler, wish);
  return tools;
}

void requireKnownGpu(const Compiler &compiler, const std::vector<Gpu> &gpus) {
  if (compiler.newestGpu > 0 && !gpus.empty() && gpus.front().capability > compiler.newestGpu &&
      valueOf("PWADVISE_GPU_ARCH").empty())
    throw Stop{Verdict::NotRun, compiler.c.front() + " cannot build for the " + gpus.front().name +
                                    "; use --emit=acc or --device=host"};
}

/// The first compiler that has a mode for `wish` must serve, so that what happens to be installed
/// does not decide which one is tested.
Toolchain fulfil(const Wish &wish) {
  const auto isMet = [&](const Mode &mode) { return wish.isMetBy(mode); };
  const std::vector<Compiler> compilers = readCompilers(wish.request.compiler);
  const auto compiler = llvm::find_if(
      compilers, [&](const Compiler &each) { return llvm::any_of(each.modes, isMet); });
  if (compiler == compilers.end())
    throw Stop{Verdict::NotRun,
               "the table of compilers has no way to build " + wish.describe() +
                   (compilers.size() == 1 ? " with " + compilers.front().name : "")};

  const Installation installation(*compiler, wish.gpus);
  if (wish.target != Target::Cuda) requireKnownGpu(*compiler, wish.gpus);
  std::string missing;
  for (const Mode &mode : llvm::make_filter_range(compiler->modes, isMet)) {
    const auto absent = llvm::find_if(
        mode.needs, [&](const std::string &file) { return !installation.locate(file); });
    if (absent == mode.needs.end()) return toolchainOf(*compiler, mode, installation, wish);
    missing = *absent;
  }
  throw Stop{Verdict::NotRun, llvm::formatv("{0} cannot build {1} without {2}; {3}", compiler->name,
                                            wish.describe(), missing, compiler->cure)};
}

} // namespace

std::vector<Gpu> gpusFor(const Request &request) {
  return gpusFor(request.settings, supportFile("pwadvise-run"));
}

Toolchain findToolchain(const Request &request, Target target, Destination destination) {
  const Wish host = {request, target};
  if (!offloads(target) || request.device == DeviceChoice::Host) return fulfil(host);
  if (destination == Destination::Elsewhere) return fulfil({request, target, true});

  const Wish gpu = {request, target, true, gpusFor(request)};
  if (request.device == DeviceChoice::Gpu) {
    if (!gpu.gpus.empty()) return fulfil(gpu);
    throw Stop{Verdict::NotRun,
               request.settings.launcher.empty()
                   ? "no NVIDIA GPU is visible; --bundle=DIR builds for a machine that has one"
                   : "no NVIDIA GPU is visible behind the launcher; does it ask for one?"};
  }

  if (gpu.gpus.empty()) return fulfil(host);
  try {
    return fulfil(gpu);
  } catch (const Stop &obstacle) {
    Toolchain tools = fulfil(host);
    tools.notes.push_back("the GPU was not used: " + obstacle.summary);
    return tools;
  }
}

Toolchain findNvcc(const Request &request, Destination destination) {
  const Path nvcc = findNvccProgram();
  return {
      .family = "nvcc",
      .cCompiler = findCompiler({"gcc-12", "gcc"}),
      .cxxCompiler = nvcc,
      .modelFlags = nvccFlagsFor(
          nvcc, destination == Destination::Here ? gpusFor(request) : std::vector<Gpu>(), false),
      .linkFlags = {"-Xlinker=--wrap=cudaLaunchKernel,--wrap=__cudaLaunchKernel"},
      .probe = supportFile("probe-cuda.c")};
}

} // namespace pwadvise::validate
