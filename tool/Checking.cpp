#include "tool/Checking.h"

#include "tool/Selection.h"

namespace pwadvise::tool {
namespace {

/// A fix can uncover a defect, as a `reduction` does the missing copy back.
constexpr int MostRounds = 12;

Inspection inspect(const frontend::Project &project, Dialect dialect,
                   const check::Options &options) {
  Inspection inspection{dialect, frontend::Parser(project, dialect).parse()};
  if (inspection.parsed.isEmpty()) return inspection;
  inspection.context = std::make_unique<analysis::Context>(*inspection.parsed.program);
  inspection.defects = check::defectsIn(*inspection.context, options);
  return inspection;
}

bool hasPragmas(const Program &program, std::string_view prefix) {
  return llvm::any_of(program.files, [&](const SourceFile &file) {
    return llvm::any_of(file.preprocessorLines,
                        [&](const PreprocessorLine &line) {
                          return line.kind == PreprocessorLine::Kind::Pragma &&
                                 !line.words.empty() && line.words[0] == prefix;
                        }) ||
           (!file.isSystem &&
            file.text.find("\"" + std::string(prefix) + " ") != std::string::npos) ||
           (!file.isSystem && prefix == "acc" && hasWord(file.text, "_OPENACC"));
  });
}

void keepSelected(Inspection &inspection, const Options &options) {
  report::keepWanted(inspection.defects, options.shown);
  if (options.functions.empty()) return;
  std::erase_if(inspection.defects, [&](const Diagnostic &defect) {
    return llvm::none_of(inspection.parsed.program->functions, [&](const Function &function) {
      return llvm::is_contained(options.functions, function.name) &&
             function.span.contains(defect.span);
    });
  });
}

Target modelOf(const std::vector<Inspection> &inspections) {
  for (const Inspection &inspection : inspections)
    for (const Directive &directive : inspection.parsed.program->directives)
      if (directive.offloads()) return directive.isOpenAcc() ? Target::Acc : Target::OmpTarget;
  return Target::Omp;
}

/// Adds those that are new. Both dialects find the same in a loop with no directive, and so may
/// each unit in a header.
void merge(std::vector<Diagnostic> &all, const std::vector<Diagnostic> &more) {
  auto keyOf = [](const Diagnostic &each) {
    return std::tuple(each.message, each.span.file ? each.span.file->path : "", each.span.begin);
  };
  std::set<std::invoke_result_t<decltype(keyOf), Diagnostic>> known;
  for (const Diagnostic &each : all) known.insert(keyOf(each));
  llvm::copy_if(more, std::back_inserter(all),
                [&](const Diagnostic &each) { return known.insert(keyOf(each)).second; });
}

/// Adds the fixes of one dialect to `made`, which may have those of the other.
void mend(Attempt &made, Dialect dialect, const Options &options) {
  auto inspected = [&](const std::vector<Rewrite> &rewrites) {
    Inspection next = inspect(edited(options.project, rewrites), dialect, options.check);
    keepSelected(next, options);
    return next;
  };
  Inspection latest = inspected(made.rewrites);
  for (int round = 0; round < MostRounds; ++round) {
    const std::vector<Edit> edits = check::compatibleFixesOf(latest.defects);
    if (edits.empty()) break;
    std::vector<Rewrite> rewrites = made.rewrites;
    for (Rewrite &rewrite : rewrites) {
      std::vector<Edit> own = edits;
      std::erase_if(own,
                    [&](const Edit &edit) { return edit.span.file->path != rewrite.file->path; });
      rewrite.edits = emit::composed(*rewrite.file, rewrite.edits, own);
    }
    Inspection next = inspected(rewrites);
    if (next.parsed.brokenInputs > latest.parsed.brokenInputs) break;
    made.rewrites = std::move(rewrites);
    latest = std::move(next);
  }
}

size_t errorsAmong(const std::vector<Diagnostic> &defects) {
  return std::ranges::count(defects, Severity::Error, &Diagnostic::severity);
}

size_t errorsLeftBy(const Attempt &made, const Options &options) {
  if (llvm::all_of(made.rewrites, [](const Rewrite &each) { return each.edits.empty(); }))
    return errorsAmong(made.report.diagnostics);
  std::vector<Inspection> inspections =
      tool::inspect(edited(options.project, made.rewrites), options.check);
  std::vector<Diagnostic> left;
  for (Inspection &inspection : inspections) {
    keepSelected(inspection, options);
    merge(left, inspection.defects);
  }
  return errorsAmong(left);
}

} // namespace

std::vector<Inspection> inspect(const frontend::Project &project, const check::Options &options) {
  std::vector<Inspection> all;
  all.push_back(inspect(project, Dialect::OpenMp, options));
  const Program &first = *all.front().parsed.program;
  if (!hasPragmas(first, "acc")) return all;
  const bool hasOpenMp = !first.directives.empty() || hasPragmas(first, "omp");
  if (hasOpenMp && all.front().parsed.failed()) return all;
  Inspection second = inspect(project, Dialect::OpenAcc, options);
  if (!hasOpenMp || second.parsed.failed()) all.clear();
  all.push_back(std::move(second));
  return all;
}

llvm::Expected<Attempt> checkDirectives(const Options &options) {
  std::vector<Inspection> inspections = inspect(options.project, options.check);
  Attempt made = attemptOn(inspections.front().parsed, options.project);
  const bool mends = options.isInPlace || options.showsDiff || !options.output.empty() ||
                     options.validates || !options.fixesFile.empty() ||
                     options.format == Format::Html;
  if (made.compiles) {
    const Program &program = *inspections.front().parsed.program;
    if (made.isWhole())
      if (llvm::Error error = selectLoops(program, options).takeError()) return error;
    made.recipe.plan = plan::Options{modelOf(inspections)};
    made.report.checked.emplace();
  }
  for (Inspection &inspection : inspections) {
    if (inspection.context) {
      keepSelected(inspection, options);
      merge(made.report.diagnostics, inspection.defects);
      std::set<std::pair<const SourceFile *, unsigned>> places;
      for (const Directive &directive : inspection.parsed.program->directives)
        places.emplace(directive.span.file, directive.span.begin);
      made.report.checked->directives += places.size();
      if (mends) mend(made, inspection.dialect, options);
    }
    made.programs.push_back(std::move(inspection.parsed.program));
  }
  if (made.compiles && mends) made.report.checked->errorsLeft = errorsLeftBy(made, options);
  return made;
}

} // namespace pwadvise::tool
