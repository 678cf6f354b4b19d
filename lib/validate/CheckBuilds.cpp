#include "validate/CheckBuilds.h"

#include "model/Unicode.h"
#include "validate/CheckList.h"
#include "validate/Compilers.h"
#include "validate/Manifest.h"
#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace pwadvise::validate {
namespace {

/// How the program of one check differs from the rewritten one.
struct Recipe {
  Variant variant;
  Toolchain tools;

  void wrap(std::initializer_list<const char *> functions) {
    for (const char *function : functions)
      tools.linkFlags.push_back(std::string("-Wl,--wrap=") + function);
  }
};

[[noreturn]] void refuse(std::string why) { throw Stop{Verdict::NotRun, std::move(why)}; }

Texts withHeader(const char *name, Texts texts) {
  const std::string header = readFile(supportFile(name));
  for (std::optional<std::string> &text : texts) {
    if (!text) continue;
    llvm::StringRef own = *text;
    own.consume_front(ByteOrderMark);
    text = header + own.str();
  }
  return texts;
}

Recipe forRegions(Recipe recipe) {
  Variant &variant = recipe.variant;
  if (variant.regions.empty()) refuse("no loop could be told from the original");
  variant.texts = withHeader("check-calls.h", variant.checkingTexts);
  if (variant.target == Target::Cuda) {
    const bool isOnGpu = recipe.tools.place == Place::Gpu;
    recipe.tools.probe = supportFile(isOnGpu ? "check-cuda.c" : "check-emulator.c");
    recipe.wrap({"pw_enter", "cudaMemcpy"});
  } else if (isOpenAcc(variant.target)) {
    recipe.tools.probe = supportFile("check-acc.c");
    recipe.wrap({"GOACC_data_start", "GOACC_enter_data", "GOACC_exit_data", "GOACC_update"});
  } else if (offloads(variant.target)) {
    recipe.tools.probe = supportFile("check-omp-target.c");
    recipe.wrap({"__tgt_target_data_begin_mapper", "__tgt_target_data_end_mapper",
                 "__tgt_target_data_update_mapper"});
  } else {
    recipe.tools.probe = supportFile("check-omp.c");
  }
  return recipe;
}

/// Without a device to build for, kernels run on the host's threads, which the detector can watch.
Recipe forRaces(Recipe recipe) {
  Toolchain &tools = recipe.tools;
  if (isOpenAcc(recipe.variant.target))
    refuse("there is no race detector for OpenACC; validate --emit=omp-target as well");
  if (tools.place == Place::Gpu) refuse("the race detector needs --device=host");
  recipe.variant.texts = recipe.variant.raceTexts;
  std::erase_if(tools.modelFlags,
                [](llvm::StringRef flag) { return flag.starts_with("-fopenmp-targets"); });
  tools.modelFlags.insert(tools.modelFlags.end(),
                          {"-fsanitize=thread", "-g1", "-fdebug-info-for-profiling", "-O1"});
  // Names come from the debugging information, so a bundle need not hold the detector's own
  // symbols.
  tools.linkFlags = {"-Wl,--gc-sections,--retain-symbols-file=/dev/null", "-l:libatomic.a"};
  tools.probe = supportFile("probe-none.c");
  tools.libraries.push_back(supportFile(archerLibrary));
  return recipe;
}

Recipe forFence(Recipe recipe) {
  Toolchain &tools = recipe.tools;
  if (tools.place == Place::HostFallback)
    refuse("without a GPU, OpenACC has no memory of its own; validate --emit=omp-target as well");
  recipe.variant.texts = withHeader("fence-calls.h", recipe.variant.fenceTexts);
  tools.modelFlags.insert(
      tools.modelFlags.end(),
      {"-g1", "-fno-sanitize-link-runtime", "-fsanitize-coverage=func,trace-loads,trace-stores"});
  // The device's image finds the fence in the program.
  tools.linkFlags.insert(tools.linkFlags.end(), {"-Wl,--export-dynamic-symbol=__sanitizer_cov_*",
                                                 "-Wl,--export-dynamic-symbol=pw_fence_*",
                                                 "-Xoffload-linker", "-Wl,-z,undefs"});
  tools.probe = supportFile("fence.c");
  return recipe;
}

bool applies(Check check, Place place) {
  return check != Check::Fence || place == Place::HostDevice || place == Place::HostFallback;
}

std::string firstErrorOf(llvm::StringRef log) {
  for (llvm::StringRef line : llvm::split(log, '\n'))
    if (const std::size_t at = line.find("error: "); at != llvm::StringRef::npos)
      return ": " + line.substr(at + 7).str();
  return "";
}

} // namespace

std::vector<Path> buildChecks(const Workshop &workshop, const Request &request,
                              const Toolchain &tools, const Path &bundle) {
  const Variant &variant = request.variants.front();
  CheckList list = {.regions = variant.regions, .hasKernels = variant.target == Target::Cuda};
  std::vector<Path> libraries;
  create_directory(bundle / entry::checks);
  for (auto [check, recipeFor] : {std::pair{Check::Regions, &forRegions},
                                  {Check::Races, &forRaces},
                                  {Check::Fence, &forFence}}) {
    if (!applies(check, tools.place)) continue;
    if (list.hasKernels && check == Check::Races && tools.place == Place::Gpu) continue;
    const Outcome trouble = caught([&] {
      if (llvm::is_contained(request.settings.skipped, nameOf(check))) refuse("--skip names it");
      if (list.hasKernels && check != Check::Regions)
        refuse("for CUDA, compute-sanitizer does this on a GPU");
      if (const char *family = isOpenAcc(variant.target) ? "gcc" : "clang";
          !list.hasKernels && tools.family != family)
        refuse(std::string("for this model it needs ") + family);
      const Recipe recipe = recipeFor({variant, tools});
      workshop.buildVariant(recipe.variant, recipe.tools, bundle / programOf(check));
      llvm::append_range(libraries, recipe.tools.libraries);
      return Outcome{Verdict::Bundled};
    });
    if (trouble.verdict == Verdict::Failed)
      list.obstacles[check] = "its program does not build" + firstErrorOf(trouble.log);
    else if (trouble.verdict != Verdict::Bundled)
      list.obstacles[check] = trouble.summary;
  }
  writeCheckList(list, bundle);
  return libraries;
}

} // namespace pwadvise::validate
