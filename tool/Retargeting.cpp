#include "tool/Retargeting.h"

#include "report/Remarks.h"
#include "restructure/Elision.h"
#include "tool/Checking.h"
#include "tool/Selection.h"

namespace pwadvise::tool {
namespace {

using restructure::Elision;

bool isIn(Span inner, Span outer) {
  return inner.file && inner.file->path == outer.file->path && outer.begin <= inner.begin &&
         inner.end <= outer.end;
}

/// The user's text without some of its directives.
class Stripped {
public:
  Stripped(const Program &original, const std::vector<Elision> &elisions) : original(original) {
    for (const SourceFile &file : original.files) {
      if (!file.isOwn()) continue;
      std::vector<Edit> edits;
      for (const Elision &elision : elisions)
        for (const Edit &edit : elision.edits)
          if (!elision.obstacle && edit.span.file->path == file.path)
            edits.push_back({{&file, edit.span.begin, edit.span.end, true}, edit.text});
      rewrites.push_back({&file, emit::inOrder(edits)});
    }
  }

  /// The place in the user's text of one in the stripped text.
  Span originOf(Span span) const {
    for (const Rewrite &rewrite : rewrites)
      if (span.file && span.file->path == rewrite.file->path)
        return {rewrite.file, originOf(rewrite, span.begin, false),
                originOf(rewrite, span.end, span.end > span.begin), span.exact};
    // The original's headers outlive those of an attempt that is given up.
    for (const SourceFile &file : original.files)
      if (span.file && span.file->path == file.path)
        return {&file, span.begin, span.end, span.exact};
    return span;
  }

  std::vector<Rewrite> rewrites;

private:
  static unsigned originOf(const Rewrite &rewrite, unsigned offset, bool isEnd) {
    for (const Edit &edit : rewrite.edits) {
      if (offset < edit.span.begin + isEnd) break;
      const auto written = static_cast<unsigned>(edit.text.size());
      if (offset < edit.span.begin + written) return isEnd ? edit.span.end : edit.span.begin;
      offset = offset - written + (edit.span.end - edit.span.begin);
    }
    return offset;
  }

  const Program &original;
};

void translate(report::Report &report, const Stripped &stripped) {
  auto move = [&](Span &span) { span = stripped.originOf(span); };
  for (report::LoopSummary &loop : report.loops) move(loop.keyword);
  for (report::RegionSummary &region : report.regions) {
    move(region.span);
    for (Note &update : region.updates) move(update.span);
  }
  for (Diagnostic &diagnostic : report.diagnostics) {
    move(diagnostic.span);
    for (Note &note : diagnostic.notes) move(note.span);
    for (Fix &fix : diagnostic.fixes)
      for (Edit &edit : fix.edits) move(edit.span);
  }
}

/// Why a loop of `elision` has not been rewritten, if one has not.
std::optional<Obstacle> shortfallOf(const Elision &elision, const Attempt &made,
                                    const Stripped &stripped) {
  for (Span loop : elision.loops) {
    auto isRewritten = [&](const Stmt *own) {
      return isIn(stripped.originOf(own->keyword), loop) &&
             llvm::any_of(made.rewriting->descendantsOf(*own),
                          [&](const patterns::Verdict *verdict) {
                            return made.rewriting->plan.kernelAround(*verdict->loop) != nullptr;
                          });
    };
    if (llvm::any_of(made.version->loops, isRewritten)) continue;
    Obstacle obstacle = restructure::refusal("a loop of it cannot be rewritten");
    for (const Diagnostic &remark : made.report.diagnostics)
      if (isIn(remark.span, loop) && remark.span.begin == loop.begin) {
        obstacle.notes = {{remark.span, remark.message + " [" + remark.id + "]"}};
        llvm::append_range(obstacle.notes, remark.notes);
      }
    return obstacle;
  }
  return std::nullopt;
}

/// Puts back those that have come to nothing, and says whether there were any.
bool putBack(std::vector<Elision> &elisions, const Attempt &made, const Stripped &stripped) {
  bool hasChanged = false;
  for (Elision &elision : elisions) {
    if (elision.obstacle) continue;
    elision.obstacle = shortfallOf(elision, made, stripped);
    hasChanged |= elision.obstacle.has_value();
  }
  return hasChanged;
}

/// The same for those that do more than take directives out.
bool putBackEdited(std::vector<Elision> &elisions) {
  bool hasChanged = false;
  for (Elision &elision : elisions)
    if (!elision.obstacle && elision.edits.size() > elision.directives.size()) {
      elision.obstacle = restructure::refusal("its partial results do not compile once merged");
      hasChanged = true;
    }
  return hasChanged;
}

void keepDeclarations(std::vector<Elision> &elisions) {
  const bool areNeeded = llvm::any_of(elisions, [](const Elision &each) {
    return each.isOnDevice && !each.onlyDeclares && each.obstacle;
  });
  for (Elision &elision : elisions)
    if (elision.onlyDeclares && areNeeded) elision.obstacle = Obstacle();
}

} // namespace

llvm::Expected<Attempt> retarget(const Recipe &recipe, const Options &options) {
  const Target target = recipe.plan->target;
  frontend::Parsed original = frontend::Parser(options.project, target).parse();
  std::vector<Inspection> inspections = inspect(options.project, {});
  if (original.failed() || inspections.front().parsed.failed()) {
    frontend::Parsed &failed = original.failed() ? original : inspections.front().parsed;
    Attempt made{recipe, {.diagnostics = failed.diagnostics}};
    made.programs.push_back(std::move(failed.program));
    return made;
  }
  llvm::Expected<std::vector<const Stmt *>> selected = selectLoops(*original.program, options);
  if (!selected) return selected.takeError();
  auto isSelected = [&](Span place) {
    return llvm::any_of(*selected, [&](const Stmt *loop) { return isIn(loop->keyword, place); });
  };

  std::vector<Elision> elisions;
  for (Inspection &inspection : inspections)
    llvm::append_range(elisions,
                       restructure::elisionsOf(*inspection.context, inspection.defects, target));
  // An obstacle with no words is not worth a remark.
  const bool selectsAll = selected->size() == loopsOf(*original.program).size();
  for (Elision &elision : elisions)
    if (!elision.obstacle && !elision.onlyDeclares && llvm::none_of(elision.loops, isSelected))
      elision.obstacle =
          selectsAll ? restructure::refusal("a build for the new model leaves its loops out")
                     : Obstacle();

  for (;;) {
    keepDeclarations(elisions);
    const Stripped stripped(*original.program, elisions);
    auto choose = [&](restructure::Version &version) {
      for (const Stmt *loop : loopsOf(*version.program)) {
        const Span origin = stripped.originOf(loop->keyword);
        if (isSelected(origin)) version.loops.push_back(loop);
        for (const Elision &elision : elisions)
          if (!elision.obstacle &&
              llvm::any_of(elision.loops, [&](Span each) { return isIn(origin, each); }))
            version.context.wanted.insert(loop);
      }
      return llvm::Error::success();
    };
    Attempt made;
    if (llvm::Error error =
            attempt(recipe, options, edited(options.project, stripped.rewrites), choose)
                .moveInto(made))
      return error;
    if (!made.isWhole() && putBackEdited(elisions)) continue;
    if (!made.isWhole()) {
      made.rewrites.clear();
      return made;
    }
    translate(made.report, stripped);
    if (putBack(elisions, made, stripped)) continue;

    for (Rewrite &rewrite : made.rewrites)
      for (const Rewrite &first : stripped.rewrites)
        if (first.file->path == rewrite.file->path)
          rewrite = {first.file, emit::composed(*first.file, first.edits, rewrite.edits),
                     rewrite.companion};
    for (const Elision &elision : elisions)
      if (elision.obstacle && !elision.obstacle->message.empty())
        made.report.diagnostics.push_back(
            report::remarkAbout(*elision.obstacle, elision.place(), "not retargeted"));
    made.isRetargeted = true;
    made.programs.push_back(std::move(original.program));
    for (Inspection &inspection : inspections)
      made.programs.push_back(std::move(inspection.parsed.program));
    return made;
  }
}

} // namespace pwadvise::tool
