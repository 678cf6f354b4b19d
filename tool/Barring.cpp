#include "tool/Barring.h"

#include "frontend/Files.h"
#include "report/Remarks.h"
#include "tool/Includers.h"
#include "tool/Output.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Path.h"

namespace pwadvise::tool {
namespace {

/// Whether a copy of `header` beside copies of the inputs would be the one that all of them get.
bool isFoundBeside(const SourceFile &header) {
  const llvm::StringRef name = llvm::sys::path::filename(header.path);
  bool isNamed = false;
  for (const SourceFile *file : header.neighbours)
    for (const PreprocessorLine &line : file->preprocessorLines) {
      const llvm::StringRef text = line.span.text();
      if (line.kind != PreprocessorLine::Kind::Include || !text.contains(name)) continue;
      if (!file->isInput || !text.ends_with("\"" + name.str() + "\"")) return false;
      isNamed = true;
    }
  return isNamed;
}

bool isDelivered(const SourceFile &header, const Options &options) {
  if (options.printsSource()) return options.showsDiff;
  return options.output.empty() || (writesFolder(options) && isFoundBeside(header));
}

std::optional<Obstacle> checkIncluders(const SourceFile &header, const Includers &includers,
                                       const Options &options) {
  if (!includers.isComplete())
    return Obstacle{.id = "shared-header",
                    .message = "it is in a header, and there are too many files around it to see "
                               "which include it",
                    .advice = "run pwadvise in the project's own folder"};
  const std::string output = options.output.empty() ? "" : frontend::realPathOf(options.output);
  for (const std::string &path : includers.of(header.path)) {
    const bool isAnalysed =
        llvm::any_of(header.neighbours, [&](const SourceFile *file) { return file->path == path; });
    const bool isEarlierOutput = !output.empty() && frontend::isBelow(path, output) &&
                                 !frontend::isBelow(header.path, output);
    if (!isAnalysed && !isEarlierOutput)
      return Obstacle{.id = "shared-header",
                      .message = "it is in a header that " + quote(frontend::nameFromHere(path)) +
                                 " includes too, and was not analysed as a part of it",
                      .advice = "give pwadvise every file that includes it"};
  }
  return std::nullopt;
}

} // namespace

void barSuppressed(restructure::Version &version) {
  report::Suppressions suppressions;
  for (const patterns::Verdict &verdict : version.verdicts) {
    const Stmt &loop = *verdict.loop;
    const std::optional<Span> comment = suppressions.of(
        verdict.obstacle ? verdict.obstacle->id : report::patternsOf(verdict).front(),
        loop.keyword);
    if (!comment) continue;
    const Obstacle obstacle{"suppressed",
                            "a comment says to leave it, or a loop of its nest, alone",
                            {{*comment, "here"}}};
    auto bar = [&](const Stmt &stmt) {
      if (stmt.isLoop()) version.context.barred.emplace(&stmt, obstacle);
    };
    bar(loop);
    if (verdict.obstacle) continue;
    forEachStmt(loop, bar);
    for (const Stmt *outer = &loop; outer; outer = enclosingLoop(*outer)) bar(*outer);
  }
}

void barSharedHeaders(restructure::Version &version, const Options &options) {
  llvm::MapVector<const SourceFile *, std::vector<const Stmt *>> headers;
  std::string root = options.root;
  for (const patterns::Verdict &verdict : version.verdicts)
    if (const SourceFile *file = verdict.loop->keyword.file;
        file->isIncluded && !verdict.obstacle) {
      headers[file].push_back(verdict.loop);
      root = commonFolder(root, file->path);
    }
  std::optional<Includers> includers;
  for (const auto &[header, loops] : headers) {
    std::optional<Obstacle> obstacle;
    if (!isDelivered(*header, options)) {
      obstacle = {.id = "shared-header",
                  .message = "it is in a header, which this output has no place for",
                  .advice = "use -i or --diff"};
    } else {
      if (!includers) includers.emplace(root, options.project.others, options.forcedIncludes);
      obstacle = checkIncluders(*header, *includers, options);
    }
    for (const Stmt *loop : loops)
      if (obstacle) version.context.barred.emplace(loop, *obstacle);
  }
}

void barHeaders(restructure::Version &version, const Obstacle &obstacle) {
  for (const Stmt *loop : version.loops)
    if (loop->keyword.file->isIncluded) version.context.barred.emplace(loop, obstacle);
}

} // namespace pwadvise::tool
