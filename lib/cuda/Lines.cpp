#include "cuda/Lines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace pwadvise::cuda {
namespace {

using Line = PreprocessorLine;

llvm::StringRef directiveOf(const Line &line) {
  return llvm::StringRef(line.span.text()).drop_front().ltrim();
}

bool opens(const Line &line) {
  return line.kind == Line::Kind::Conditional && directiveOf(line).starts_with("if");
}

bool closes(const Line &line) {
  return line.kind == Line::Kind::Conditional && directiveOf(line).starts_with("endif");
}

/// The lines of the conditional that begins `lines`.
std::vector<const Line *> branchesOf(llvm::ArrayRef<Line> lines) {
  std::vector<const Line *> own;
  int depth = 0;
  for (const Line &line : lines) {
    depth += opens(line);
    if (depth == 1 && line.kind == Line::Kind::Conditional) own.push_back(&line);
    depth -= closes(line);
    if (depth == 0) break;
  }
  return own;
}

bool isGuard(llvm::ArrayRef<Line> lines) {
  const SourceFile &file = *lines.front().span.file;
  return file.isIncluded && lines.size() > 2 && directiveOf(lines[0]).starts_with("ifndef") &&
         lines[1].kind == Line::Kind::Definition && !lines[1].words.empty() &&
         !lines[0].words.empty() && lines[1].words[0] == lines[0].words[0] &&
         llvm::none_of(file.preprocessorLines,
                       [&](const Line &other) {
                         return other.kind == Line::Kind::Conditional &&
                                (other.span.begin < lines[0].span.begin ||
                                 other.span.begin > branchesOf(lines).back()->span.begin);
                       }) &&
         (lines[1].words.size() == 1 || branchesOf(lines).back() != &lines[2]);
}

bool canBeSwitched(const std::vector<const Line *> &branches) {
  std::set<std::string> tested;
  for (const Line *line : branches) tested.merge(wordsIn(llvm::join(line->words, " ")));
  tested.erase("defined");
  return !tested.empty() && llvm::none_of(tested, isForeign);
}

class Reader {
public:
  explicit Reader(const Contents &unit) : unit(unit) {}

  std::vector<Step> read() && {
    for (const SourceFile *file : unit.forced) read(*file);
    read(*unit.file);
    return std::move(steps);
  }

private:
  /// A conditional that has not yet ended.
  struct Open {
    bool isKept;
    bool isGuard;
    bool isLeftOut = false; ///< Its present branch.
  };

  /// Whether today's flags leave out the text after `offset`. A guard does so only the second time.
  static bool isInactive(const SourceFile &file, unsigned offset, std::optional<unsigned> guard) {
    return llvm::any_of(file.inactiveCode, [&](const InactiveCode &code) {
      return code.span.begin <= offset && offset < code.span.end && code.span.begin != guard &&
             code.span.text().starts_with('#');
    });
  }

  void read(const SourceFile &file) {
    if (!entered.insert(&file).second) return;
    std::vector<Open> open;
    std::optional<unsigned> guard;
    unsigned from = 0;
    auto isLeftOut = [&] { return llvm::any_of(open, std::mem_fn(&Open::isLeftOut)); };
    auto addText = [&](unsigned to) {
      if (!isLeftOut()) add(Step::Kind::Text, {&file, from, to, true});
    };
    for (auto [at, line] : llvm::enumerate(file.preprocessorLines)) {
      if (!line.span.text().starts_with('#') || line.span.begin < from) continue;
      addText(line.span.begin);
      from = line.span.end;
      if (line.kind != Line::Kind::Conditional) {
        if (!isLeftOut()) follow(line, isInactive(file, line.span.begin, guard));
        continue;
      }
      if (opens(line)) {
        const auto rest = llvm::ArrayRef(file.preprocessorLines).drop_front(at);
        if (isGuard(rest)) guard = line.span.begin;
        const bool isUnseen = line.span.begin > 0 && isInactive(file, line.span.begin - 1, guard);
        const bool isKept = !isLeftOut() && guard != line.span.begin &&
                            (isUnseen || canBeSwitched(branchesOf(rest)));
        open.push_back({isKept, guard == line.span.begin});
        if (isKept) conditionals.push_back(count++);
      }
      if (open.empty()) continue;
      if (open.back().isKept) add(Step::Kind::Conditional, line.span, line.words);
      open.back().isLeftOut = !open.back().isKept && !open.back().isGuard &&
                              isInactive(file, file.text.find('\n', line.span.end) + 1, guard);
      if (!closes(line)) continue;
      if (open.back().isKept) conditionals.pop_back();
      open.pop_back();
    }
    addText(file.text.size());
    // One with no guard may be meant to be read again.
    if (!guard && &file != unit.file && !hasWord(file.text, "once")) entered.erase(&file);
  }

  void follow(const Line &line, bool isInactive) {
    if (line.kind == Line::Kind::Definition && !line.words.empty())
      add(Step::Kind::Definition, line.span, line.words);
    if (line.kind == Line::Kind::Pragma && !line.words.empty() && line.words.front() == "pack")
      add(Step::Kind::Packing, line.span, line.words);
    if (line.kind != Line::Kind::Include || isInactive) return;
    auto own = llvm::find_if(unit.inclusions,
                             [&](const auto &each) { return line.span.overlaps(each.first); });
    own == unit.inclusions.end() ? add(Step::Kind::Library, line.span, line.words)
                                 : read(*own->second);
  }

  void add(Step::Kind kind, Span span, const std::vector<std::string> &words = {}) {
    steps.push_back({kind, span, words, conditionals});
  }

  const Contents &unit;
  std::vector<Step> steps;
  std::set<const SourceFile *> entered;
  std::vector<size_t> conditionals;
  size_t count = 0;
};

} // namespace

std::vector<Step> stepsOf(const Contents &unit) { return Reader(unit).read(); }

bool isForeign(const std::string &macro) {
  static const llvm::Regex pattern(
      "^(__.*|_(OPEN(MP|ACC)|WIN.*|MSC_.*|.*_SOURCE|.*_H_*)|M_[A-Z0-9_]+|(FLT|L?DBL)_.*|"
      "(U?(INT[0-9]*|L?LONG|SHRT|CHAR)|SIZE|RAND|PATH)_(MAX|MIN|BIT)|NULL|NAN|INFINITY|HUGE_VALF?|"
      "bool|true|false|linux|unix|complex|I|alignas|alignof|static_assert|assert|offsetof)$");
  return pattern.match(macro);
}

} // namespace pwadvise::cuda
