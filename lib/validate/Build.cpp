#include "validate/Build.h"

#include "validate/Manifest.h"
#include "validate/Process.h"
#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <ctime>

namespace pwadvise::validate {
namespace {

using Flags = std::vector<std::string>;

/// One of the programs that can be made from a request.
struct Version {
  const char *name;
  bool rewritten;
  bool parallel; ///< Built with the programming model's flags, and the probe.
  Verdict ifBroken;
  const char *complaint;
};

constexpr Version original = {entry::original, false, false, Verdict::NotRun,
                              "the original does not build as a whole program"};
constexpr Version rewritten = {entry::rewritten, true, true, Verdict::Failed,
                               "the rewritten program does not build"};
constexpr Version baseline = {entry::baseline, false, true, Verdict::NotRun,
                              "the original does not build with its own directives enabled"};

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
  Builder(const Request &request, const Toolchain &tools) : request(request), tools(tools) {}

  void build(const Version &version, const Path &folder) {
    Flags link = flagsFor(version);
    for (const Source &source : request.sources) link.push_back(compile(version, source));
    if (version.parallel) {
      link.push_back(compileProbe());
      llvm::append_range(link, tools.linkFlags);
    }
    // The user's flags follow the objects, since they may name libraries.
    std::vector<Flags> seen;
    for (const Source &source : request.sources)
      if (!llvm::is_contained(seen, source.flags)) {
        seen.push_back(source.flags);
        llvm::append_range(link, withoutSideFiles(source.flags));
      }
    link.insert(link.end(), {tools.runtimeFlag, "-lm", "-o", folder / version.name});
    run(version, tools.cxxCompiler.empty() ? tools.cCompiler : tools.cxxCompiler, link,
        request.sources.front().directory);
  }

  /// Asks the preprocessor, so that headers, `_Pragma` and `#ifdef _OPENMP` are allowed for.
  bool originalHasDirectives() {
    const llvm::Regex launch("^[ \t]*#[ \t]*pragma[ \t]+" + tools.directivePrefix +
                                 "[ \t]+(target|teams|distribute|parallel|kernels|serial)",
                             llvm::Regex::Newline);
    return llvm::any_of(request.sources, [&](const Source &source) {
      Flags flags = flagsFor(baseline, source);
      flags.insert(flags.end(), {"-E", source.path});
      const std::string text = run(baseline, compilerFor(source), flags, source.directory);
      return llvm::any_of(llvm::split(text, '\n'), [&](llvm::StringRef line) {
        return line.contains("pragma") && launch.match(line);
      });
    });
  }

private:
  const Path &compilerFor(const Source &source) const {
    return source.isCxx ? tools.cxxCompiler : tools.cCompiler;
  }

  /// Without `-ffp-contract=off`, a GPU fuses multiplications and additions that the host does not.
  Flags flagsFor(const Version &version) const {
    Flags flags = {"-O3", "-ffp-contract=off", "-w"};
    llvm::append_range(flags, tools.commonFlags);
    if (version.parallel) llvm::append_range(flags, tools.modelFlags);
    return flags;
  }

  Flags flagsFor(const Version &version, const Source &source) const {
    Flags flags = flagsFor(version);
    llvm::append_range(flags, withoutSideFiles(source.flags));
    flags.insert(flags.end(), {"-x", source.isCxx ? "c++" : "c"});
    return flags;
  }

  Path compile(const Version &version, const Source &source) {
    const Path unit = scratch.path() / std::to_string(units++);
    Flags flags = flagsFor(version, source);
    Path input = source.path;
    if (version.rewritten && source.rewritten) {
      // In a stand-in for its folder, the new text finds the headers that the old one does.
      const Path standIn = mirror(input.parent_path(), unit);
      flags.push_back("-ffile-prefix-map=" + standIn.string() + "=" + input.parent_path().string());
      input = standIn / input.filename();
      writeFile(input, *source.rewritten);
      mirrorRoots.push_back(unit);
    }
    Path object = unit.string() + ".o";
    flags.insert(flags.end(), {"-c", input, "-o", object});
    run(version, compilerFor(source), flags, source.directory);
    return object;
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
    throw Stop{version.ifBroken, version.complaint, withUsersPaths(process.errors)};
  }

  std::string withUsersPaths(std::string messages) const {
    for (const Path &root : mirrorRoots) {
      const std::string prefix = root / "";
      for (std::size_t at = 0; (at = messages.find(prefix, at)) != std::string::npos;)
        messages.replace(at, prefix.size(), "/");
    }
    return messages;
  }

  const Request &request;
  const Toolchain &tools;
  const ScratchFolder scratch;
  const std::string buildTime = std::to_string(std::time(nullptr)); ///< One `__TIME__` for all.
  std::vector<Path> mirrorRoots;
  unsigned units = 0;
};

} // namespace

void buildPrograms(const Request &request, const Toolchain &tools, const Path &folder) {
  Builder builder(request, tools);
  builder.build(original, folder);
  builder.build(rewritten, folder);
  if (builder.originalHasDirectives()) builder.build(baseline, folder);
}

} // namespace pwadvise::validate
