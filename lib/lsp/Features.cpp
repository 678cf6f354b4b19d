#include "lsp/Features.h"

#include "model/Unicode.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::lsp {
namespace {

using report::LoopSummary;

const char *titleOf(Target target) {
  switch (target) {
  case Target::OmpTarget: return "Offload with OpenMP";
  case Target::Acc: return "Offload with OpenACC 'parallel'";
  case Target::AccKernels: return "Offload with OpenACC 'kernels'";
  case Target::Cuda: return "Offload with CUDA";
  case Target::Omp: break;
  }
  return "Run on the host's cores with OpenMP";
}

Question questionAbout(const Subject &subject) {
  Question question{subject.document.path};
  for (const Document &open : llvm::make_second_range(subject.workspace.documents))
    question.texts[open.path] = open.text;
  question.texts[question.path] = subject.document.text;
  return question;
}

/// Whether `span` has a line in common with the bytes from `begin` to `end`.
bool sharesLine(Span span, size_t begin, size_t end) {
  return span.file->startOfLine(span.begin) <= end && span.file->startOfLine(begin) <= span.end;
}

/// Of the nests on those lines, without a rewrite.
llvm::Expected<Analysis> analyseAround(const Subject &subject, size_t begin, size_t end,
                                       bool checksDirectives) {
  Question question = questionAbout(subject);
  question.checksDirectives = checksDirectives;
  question.selects = [=](const Stmt &loop) {
    const Stmt *outermost = &loop;
    while (const Stmt *outer = enclosingLoop(*outermost)) outermost = outer;
    return outermost->span.file == loop.span.file && sharesLine(outermost->span, begin, end);
  };
  return subject.analyse(question);
}

/// Of `loop` and those inside it. The user has picked them, so their size does not matter.
llvm::Expected<Analysis> analyseRewrite(const Subject &subject, const LoopSummary &loop,
                                        Target target) {
  Question question = questionAbout(subject);
  question.target = target;
  question.isAtAnyCost = true;
  question.selects = [own = loop.span](const Stmt &each) {
    return own.begin <= each.span.begin && each.span.end <= own.end;
  };
  return subject.analyse(question);
}

/// The loop whose keyword is on those lines: the last that begins before them, or else the first.
const LoopSummary *loopOnLine(const report::Report &report, size_t begin, size_t end) {
  const LoopSummary *found = nullptr;
  for (const LoopSummary &loop : report.loops)
    if (sharesLine(loop.keyword, begin, end) && (!found || loop.keyword.begin <= begin))
      found = &loop;
  return found;
}

const LoopSummary *loopToRewrite(const report::Report &report, size_t begin, size_t end) {
  if (const LoopSummary *loop = loopOnLine(report, begin, end)) return loop;
  auto around = llvm::find_if(report.loops, [&](const LoopSummary &loop) {
    return loop.isParallel() && sharesLine(loop.span, begin, end);
  });
  return around == report.loops.end() ? nullptr : &*around;
}

std::string code(const std::string &text) { return "`" + text + "`"; }

void addList(std::string &text, const char *title, const std::vector<std::string> &items) {
  if (!items.empty()) text += "\n\n" + std::string(title) + ":";
  for (const std::string &item : items) text += "\n- " + item;
}

/// Markdown would take the `*` of a product for emphasis.
std::string plain(std::string_view message) {
  std::string text;
  for (char c : message) {
    if (llvm::StringRef("\\`*_<[").contains(c)) text += '\\';
    text += c;
  }
  return text;
}

std::string descriptionOf(const LoopSummary &loop, const report::Report &report) {
  std::string text = "**" + (loop.isParallel() ? llvm::join(loop.patterns, ", ") : loop.id) + "**";
  std::vector<std::string> notes, scoping, ranges;
  for (const Diagnostic &remark : report.diagnostics) {
    if (remark.id == "data-region" || remark.span.file != loop.keyword.file ||
        remark.span.begin != loop.keyword.begin)
      continue;
    text += "\n\n" + plain(remark.message);
    for (const Note &note : remark.notes)
      if (!loop.isParallel() && note.picture.empty())
        notes.push_back(
            plain((note.span.file ? report::placeOf(note.span) + ": " : "") + note.message));
  }
  for (const auto &[name, sharing, op] : loop.scoping)
    scoping.push_back(code(name) + ": " + sharing + (op.empty() ? "" : " with " + code(op)));
  for (const auto &[section, moves] : loop.ranges) ranges.push_back(code(section) + ": " + moves);
  addList(text, "Notes", notes);
  addList(text, "Scoping", scoping);
  if (loop.isParallel() && scoping.empty())
    text += "\n\nScoping: what it does not declare is shared";
  addList(text, "Ranges on a device", ranges);
  if (loop.guard) text += "\n\nRun-time test: " + code(*loop.guard);
  if (loop.fronts) text += "\n\n```text\n" + llvm::join(loop.fronts->picture, "\n") + "\n```";
  return asUtf8(text);
}

} // namespace

llvm::Expected<Json> diagnosticsOf(const Subject &subject) {
  Question question = questionAbout(subject);
  question.checksDirectives = true;
  llvm::Expected<Analysis> analysis = subject.analyse(question);
  if (!analysis) return analysis.takeError();
  std::set<std::string> patterns;
  for (const LoopSummary &loop : analysis->report.loops)
    if (loop.isParallel()) patterns.insert(loop.id);
  Translator translator(subject.workspace, subject.document);
  Json all = Json::array();
  for (const Diagnostic &each : analysis->report.diagnostics)
    if (std::optional<Json> json = translator.diagnosticOf(each, patterns.contains(each.id)))
      all.push_back(*json);
  return all;
}

llvm::Expected<Json> codeActionsAt(const Subject &subject, size_t begin, size_t end,
                                   const std::vector<std::string> &kinds) {
  auto isWanted = [&](const std::string &kind) {
    return kinds.empty() || llvm::any_of(kinds, [&](const std::string &wanted) {
             return wanted.empty() || (kind + ".").starts_with(wanted + ".");
           });
  };
  llvm::Expected<Analysis> analysis = analyseAround(subject, begin, end, isWanted("quickfix"));
  if (!analysis) return analysis.takeError();
  Json actions = Json::array();
  Translator translator(subject.workspace, subject.document);
  for (const Diagnostic &each : analysis->report.diagnostics)
    for (const Fix &fix : each.fixes) {
      auto isHere = [&](Span span) {
        return translator.isInDocument(span) && sharesLine(span, begin, end);
      };
      if (isWanted("quickfix") && translator.isInDocument(each.span) &&
          (isHere(each.span) || isHere(fix.edits.front().span) ||
           llvm::any_of(each.notes, [&](const Note &note) { return isHere(note.span); })))
        actions.push_back(
            {{"title", asUtf8(fix.message)},
             {"kind", "quickfix"},
             {"diagnostics", Json::array({translator.diagnosticOf(each, false).value()})},
             {"edit", translator.workspaceEditOf(fix.edits)}});
    }

  const LoopSummary *loop = loopToRewrite(analysis->report, begin, end);
  bool hasRewrite = false;
  for (Target target : Targets) {
    if (!loop || !isWanted("refactor.rewrite")) break;
    if (!subject.workspace.takes(target)) continue;
    llvm::Expected<Analysis> rewrite = analyseRewrite(subject, *loop, target);
    // A file of the user's may be in the way of the companion.
    if (!rewrite && target == Target::Cuda) {
      consumeError(rewrite.takeError());
      continue;
    }
    if (!rewrite) return rewrite.takeError();
    if (rewrite->edits.empty()) continue;
    hasRewrite = true;
    actions.push_back({{"title", std::string(titleOf(target)) + " (" + nameOf(target) + ")"},
                       {"kind", "refactor.rewrite"},
                       {"edit", Translator(subject.workspace, subject.document)
                                    .workspaceEditOf(rewrite->edits, rewrite->newFiles)}});
  }
  for (Target target : Targets) {
    if (!isWanted("source.pwadvise") || (kinds.empty() && !hasRewrite)) break;
    if (!subject.workspace.takes(target)) continue;
    const std::string title = std::string("Rewrite the whole file (") + nameOf(target) + ")";
    actions.push_back({{"title", title},
                       {"kind", "source.pwadvise"},
                       {"command",
                        {{"title", title},
                         {"command", RewriteFileCommand},
                         {"arguments", Json::array({subject.document.uri, nameOf(target)})}}}});
  }
  return actions;
}

llvm::Expected<Json> hoverAt(const Subject &subject, size_t offset) {
  llvm::Expected<Analysis> analysis = analyseAround(subject, offset, offset, false);
  if (!analysis) return analysis.takeError();
  const LoopSummary *loop = loopOnLine(analysis->report, offset, offset);
  if (!loop) return Json();
  const Json range = Translator(subject.workspace, subject.document).rangeOf(loop->keyword);
  std::string text = descriptionOf(*loop, analysis->report);
  // Only a plan has ranges, or a reason why a parallel loop cannot be rewritten.
  if (loop->isParallel()) {
    llvm::Expected<Analysis> rewrite = analyseRewrite(subject, *loop, Target::OmpTarget);
    if (!rewrite) return rewrite.takeError();
    if (!rewrite->report.loops.empty())
      text = descriptionOf(rewrite->report.loops.front(), rewrite->report);
  }
  return Json{{"contents", {{"kind", "markdown"}, {"value", text}}}, {"range", range}};
}

llvm::Expected<Json> rewriteOf(const Subject &subject, Target target) {
  Question question = questionAbout(subject);
  question.target = target;
  llvm::Expected<Analysis> analysis = subject.analyse(question);
  if (!analysis) return analysis.takeError();
  if (analysis->edits.empty()) return Json();
  return Translator(subject.workspace, subject.document)
      .workspaceEditOf(analysis->edits, analysis->newFiles);
}

} // namespace pwadvise::lsp
