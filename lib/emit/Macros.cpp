#include "emit/Macros.h"

#include "emit/Survey.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::emit {
namespace {

struct Macro {
  std::string_view name;
  bool (*isUsedBy)(const plan::Kernel &);
  const char *definition;
};

constexpr std::array Macros = {
    Macro{analysis::DisjointMacro,
          [](const plan::Kernel &kernel) {
            return !kernel.guard.disjoint.empty() || !kernel.offloadIf.disjoint.empty();
          },
          R"(
/* Whether the n elements at p and the m elements at q are different memory. */
#define PW_DISJOINT(p, n, q, m) \
  ((__UINTPTR_TYPE__)((p) + (n)) <= (__UINTPTR_TYPE__)(q) || \
   (__UINTPTR_TYPE__)((q) + (m)) <= (__UINTPTR_TYPE__)(p))
)"},
    Macro{CoverMacro, [](const plan::Kernel &kernel) { return !kernel.survey.ranges.empty(); }, R"(
/* Widens the range from first up to end so that it holds the index k. */
#define PW_COVER(first, end, k) \
  do { \
    long pw_k = (long)(k); \
    if (first == end) first = end = pw_k; \
    if (pw_k < first) first = pw_k; \
    if (pw_k >= end) end = pw_k + 1; \
  } while (0)
)"}};

/// Where a line can go that all of the file's functions see: after the last `#include` before
/// `limit` that is outside any conditional and any declaration, or else at the start.
unsigned startOfDefinitions(const SourceFile &file, unsigned limit) {
  unsigned offset = llvm::StringRef(file.text).starts_with("\xEF\xBB\xBF") ? 3 : 0;
  int nesting = 0;
  bool followsInclude = false;
  for (const PreprocessorLine &line : file.preprocessorLines) {
    if (line.span.end > limit) continue;
    llvm::StringRef name = llvm::StringRef(line.span.text()).drop_front().ltrim();
    if (line.kind == PreprocessorLine::Kind::Conditional)
      nesting += name.starts_with("if") - name.starts_with("endif");
    followsInclude |= line.kind == PreprocessorLine::Kind::Include;
    unsigned next = file.text.find('\n', line.span.end) + 1;
    auto isOpen = [&](const Span &comment) { return comment.begin < next && next < comment.end; };
    if (followsInclude && nesting == 0 && llvm::none_of(file.comments, isOpen))
      offset = next, followsInclude = false;
  }
  return offset;
}

bool isDefined(const SourceFile &file, std::string_view name, unsigned before) {
  return llvm::any_of(file.preprocessorLines, [&](const PreprocessorLine &line) {
    return line.kind == PreprocessorLine::Kind::Definition && !line.words.empty() &&
           line.words[0] == name && line.span.end < before;
  });
}

} // namespace

std::optional<Edit> defineMacros(const plan::Plan &plan, const SourceFile &file) {
  std::string text;
  unsigned firstUse = file.text.size();
  for (const Macro &macro : Macros) {
    bool isMissing = false;
    for (const plan::Kernel &kernel : plan.kernels) {
      const Stmt &loop = kernel.loop();
      if (loop.span.file != &file || !macro.isUsedBy(kernel) ||
          isDefined(file, macro.name, loop.span.begin))
        continue;
      isMissing = true;
      firstUse = std::min(firstUse, loop.function->span.begin);
    }
    if (isMissing) text += macro.definition;
  }
  if (text.empty()) return std::nullopt;
  unsigned offset = startOfDefinitions(file, firstUse);
  if (file.positionOf(offset).line == 1) text = text.substr(1) + "\n";
  Span at = {&file, offset, offset, true};
  return Edit{at, llvm::join(llvm::split(text, '\n'), Layout(at, at).newline)};
}

} // namespace pwadvise::emit
