#include "validate/Build.h"

#include "cuda/Helpers.h"
#include "validate/Overlay.h"
#include "validate/Process.h"
#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace pwadvise::validate {
namespace {

/// One of the programs that can be made from a request.
struct Version {
  bool parallel; ///< Built with the programming model's flags, and the probe.
  Verdict ifBroken;
  const char *complaint;
};

constexpr Version original = {false, Verdict::NotRun,
                              "the original does not build as a whole program"};
constexpr Version rewritten = {true, Verdict::Failed, "the rewritten program does not build"};
constexpr Version baseline = {true, Verdict::NotRun,
                              "the original does not build with its own directives enabled"};

constexpr Version reference = {true, Verdict::NotRun, "the reference does not build"};

/// Drops the flags that would write files in the user's folders.
Flags withoutSideFiles(const Flags &flags) {
  Flags kept;
  for (std::size_t i = 0; i < flags.size(); i++) {
    const llvm::StringRef flag = flags[i];
    if (llvm::is_contained({"-MF", "-MT", "-MQ", "-MJ"}, flag))
      i++;
    else if (!flag.starts_with("-M") && !flag.starts_with("-Wp,-M") &&
             !flag.ltrim('-').starts_with("save-temps"))
      kept.push_back(flags[i]);
  }
  return kept;
}

class Builder {
public:
  Builder(const Request &request, const Project *project, const Toolchain &tools,
          const std::string &buildTime, const Path &shelf)
      : request(request), project(project), tools(tools), buildTime(buildTime), shelf(shelf) {}

  void build(const Version &version, const Path &program, const Variant *variant = nullptr) {
    for (const Kernels &kernels : variant ? variant->kernels : std::vector<Kernels>())
      kernelObjects.push_back(compile(version, kernels));
    if (project) return buildProject(version, program, variant ? variant->texts : Texts());
    Flags link = flagsFor(version);
    overlay.emplace(request.sources, variant ? variant->texts : Texts());
    for (const Source &source : request.sources)
      if (!source.isHeader) link.push_back(compile(version, source));
    if (version.parallel) llvm::append_range(link, parallelLinkFlags());
    // The user's flags follow the objects, since they may name libraries.
    std::vector<Flags> seen;
    for (const Source &source : request.sources)
      if (!llvm::is_contained(seen, source.flags)) {
        seen.push_back(source.flags);
        llvm::append_range(link, usersFlags(version, source));
      }
    link.insert(link.end(), {tools.runtimeFlag, "-lm", "-o", program});
    run(version, tools.cxxCompiler.empty() ? tools.cCompiler : tools.cxxCompiler, link,
        request.sources.front().directory);
  }

  void buildReference(const Path &program) {
    const Source &first = request.sources.front();
    Flags flags = tools.modelFlags;
    llvm::append_range(flags, macroFlagsOf(first));
    flags.insert(flags.end(), {request.reference, compileProbe(), "-o", program});
    llvm::append_range(flags, tools.linkFlags);
    run(reference, tools.cxxCompiler, flags, first.directory);
  }

  /// Asks the preprocessor, so that headers, `_Pragma` and `#ifdef _OPENMP` are allowed for. The
  /// flags of a project's files are not known, so there any directive counts.
  bool originalHasDirectives() {
    if (tools.directivePrefix.empty()) return false;
    if (project)
      return llvm::any_of(project->codeFiles(),
                          [&](const Path &file) { return hasLaunch(readFile(file)); });
    return llvm::any_of(request.sources, [&](const Source &source) {
      if (source.isHeader) return false;
      Flags flags = flagsFor(baseline, source);
      flags.insert(flags.end(), {"-E", source.path});
      return hasLaunch(run(baseline, compilerFor(source), flags, source.directory));
    });
  }

private:
  /// GCC cannot link a program for a GPU with both OpenACC and OpenMP turned on.
  bool keepsOpenMp(const Version &version) const {
    return tools.directivePrefix != "acc" || (request.isPort && !version.parallel);
  }

  Flags usersFlags(const Version &version, const Source &source) const {
    Flags flags = withoutSideFiles(source.flags);
    if (!keepsOpenMp(version)) std::erase(flags, "-fopenmp");
    return flags;
  }

  bool hasLaunch(llvm::StringRef text) const {
    const llvm::Regex launch("(^[ \t]*#[ \t]*pragma[ \t]+|_Pragma *\\( *\")" +
                             tools.directivePrefix +
                             "[ \t]+(target|teams|distribute|parallel|kernels|serial)");
    return llvm::any_of(llvm::split(text, '\n'), [&](llvm::StringRef line) {
      return line.contains("ragma") && launch.match(line);
    });
  }

  void buildProject(const Version &version, const Path &program, const Texts &texts) {
    Wrapping wrapping = {tools.cCompiler, tools.cxxCompiler, flagsFor(version)};
    wrapping.keepsOpenMp = keepsOpenMp(version);
    Flags &link = wrapping.linkFlags;
    if (version.parallel) llvm::append_range(link, parallelLinkFlags());
    link.insert(link.end(), {tools.runtimeFlag, "-lm"});
    // A build may run what it has linked, to generate code or to test the compiler.
    for (const Path &library : tools.libraries)
      link.insert(link.end(), {"-Xlinker", "-rpath", "-Xlinker", library.parent_path()});
    if (auto messages =
            project->build(wrapping, texts, {{"SOURCE_DATE_EPOCH", buildTime}}, program))
      throw Stop{version.ifBroken, version.complaint, *messages};
  }

  const Path &compilerFor(const Source &source) const {
    return source.isCxx ? tools.cxxCompiler : tools.cCompiler;
  }

  Flags flagsFor(const Version &version) const {
    Flags flags = tools.commonFlags;
    if (version.parallel) llvm::append_range(flags, tools.modelFlags);
    return flags;
  }

  Flags flagsFor(const Version &version, const Source &source) const {
    Flags flags = flagsFor(version);
    llvm::append_range(flags, usersFlags(version, source));
    flags.insert(flags.end(), {"-x", source.isCxx ? "c++" : "c"});
    return flags;
  }

  Path compile(const Version &version, const Source &source) {
    Path object = scratch.path() / (std::to_string(units++) + ".o");
    Flags flags = overlay->argumentsFor(source, flagsFor(version, source));
    flags.insert(flags.end(), {"-c", "-o", object});
    run(version, compilerFor(source), flags, source.directory);
    overlay->requireUsed(source);
    return object;
  }

  Path compile(const Version &version, const Kernels &kernels) {
    const std::string key = kernels.text + llvm::join(kernels.flags, " ");
    const Path folder = shelf / std::to_string(std::hash<std::string>()(key));
    Path object = folder / "kernels.o";
    if (exists(object)) return object;
    create_directories(folder);
    writeFile(folder / kernels.name, tools.place == Place::Gpu
                                         ? kernels.text
                                         : cuda::emulated(kernels.text, kernels.name));
    Flags flags = tools.kernelFlags;
    // nvcc splits an option at its commas.
    for (const std::string &flag : kernels.flags)
      flags.push_back(tools.place == Place::Gpu ? llvm::join(llvm::split(flag, ','), "\\,") : flag);
    flags.insert(flags.end(), {"-c", "./" + kernels.name, "-o", object});
    run(version, tools.kernelCompiler, flags, folder);
    return object;
  }

  Flags parallelLinkFlags() {
    Flags flags = kernelObjects;
    flags.push_back(compileProbe());
    llvm::append_range(flags, tools.linkFlags);
    return flags;
  }

  Path compileProbe() {
    Path object = scratch.path() / "probe.o";
    if (exists(object)) return object;
    const Finished compiler =
        execute({tools.cCompiler, {"-O2", "-fPIC", "-w", "-c", tools.probe, "-o", object}});
    if (!compiler.succeeded())
      throw Stop{Verdict::NotRun, "the compiler lacks the programming model's runtime",
                 compiler.errors};
    return object;
  }

  std::string run(const Version &version, const Path &compiler, const Flags &flags,
                  const Path &directory) const {
    Finished process = execute({.program = compiler,
                                .arguments = flags,
                                .directory = directory,
                                .environment = {{"SOURCE_DATE_EPOCH", buildTime}}});
    if (process.succeeded()) return std::move(process.output);
    if (process.ending != Ending::Exited)
      process.errors += compiler.string() + " " + describeEnding(process) + "\n";
    throw Stop{version.ifBroken, version.complaint,
               overlay ? overlay->withUsersPaths(process.errors) : process.errors};
  }

  const Request &request;
  const Project *project;
  const Toolchain &tools;
  const std::string &buildTime;
  const Path shelf;
  Flags kernelObjects;
  const ScratchFolder scratch;
  std::optional<Overlay> overlay;
  unsigned units = 0;
};

} // namespace

Flags macroFlagsOf(const Source &source) {
  Flags flags;
  for (auto flag = source.flags.begin(); flag != source.flags.end(); ++flag) {
    if (!llvm::is_contained({"-D", "-U", "-I"}, llvm::StringRef(*flag).take_front(2))) continue;
    flags.push_back(*flag);
    if (flag->size() == 2 && flag + 1 != source.flags.end()) flags.back() += *++flag;
  }
  return flags;
}

Workshop::Workshop(const Request &request, Destination destination) : request(request) {
  if (!request.project.buildCommand.empty())
    ownBuild = std::make_unique<Project>(request, destination);
}

void Workshop::buildOriginal(const Toolchain &tools, const Path &program) const {
  Builder(request, project(), tools, buildTime, shelf.path()).build(original, program);
}

void Workshop::buildVariant(const Variant &variant, const Toolchain &tools, const Path &program,
                            const Path &baselineProgram) const {
  Builder builder(request, project(), tools, buildTime, shelf.path());
  builder.build(rewritten, program, &variant);
  if (!baselineProgram.empty() && !request.testsOwnDirectives && builder.originalHasDirectives())
    builder.build(baseline, baselineProgram);
}

void Workshop::buildReference(const Toolchain &tools, const Path &program) const {
  Builder(request, project(), tools, buildTime, shelf.path()).buildReference(program);
}

} // namespace pwadvise::validate
