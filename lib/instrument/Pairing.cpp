#include "instrument/Pairing.h"

#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace pwadvise::instrument {
namespace {

using Statements = std::vector<const Stmt *>;
using Bag = std::vector<std::string_view>;

/// The statements that `stmt` runs, other than those in its header.
Statements bodiesOf(const Stmt &stmt) {
  // Where a range is understood, the body begins by declaring the element.
  if (stmt.isLoop() && stmt.form == Stmt::LoopForm::Range && stmt.step)
    return {stmt.body->children.back()};
  if (stmt.is(Stmt::Kind::Opaque)) return stmt.children;
  Statements bodies;
  for (const Stmt *body : {stmt.body, stmt.otherwise})
    if (body) bodies.push_back(body);
  return bodies;
}

Statements listIn(const Stmt &body) { return body.hasBraces ? body.children : Statements{&body}; }

bool isDeclaration(const Stmt &stmt) {
  return stmt.is(Stmt::Kind::Declaration) || (stmt.is(Stmt::Kind::Block) && !stmt.hasBraces);
}

/// Whether a statement that only one version has can be left out of every pair.
bool isIdle(const Stmt &stmt) {
  const llvm::StringRef before = llvm::StringRef(stmt.span.file->text).take_front(stmt.span.begin);
  return isDeclaration(stmt) || Pragmas::onlyMoves(stmt) ||
         before.rtrim().ends_with(plan::SurveyMarker);
}

Bag sorted(llvm::ArrayRef<std::string_view> words) {
  Bag bag = words;
  llvm::sort(bag);
  return bag;
}

class Pairer {
public:
  Pairer(const Side &original, const Side &rewritten) : original(original), rewritten(rewritten) {}

  /// Returns whether every statement of the original was found again.
  bool addLists(const Statements &olds, const Statements &news) {
    bool isComplete = true;
    Pair open; // What has no place yet, or has joined a pair that may still grow.
    bool hasLaunch = false, hasLoose = false;
    auto close = [&] {
      if (hasLaunch) pairs.push_back(open);
      open = {}, hasLaunch = hasLoose = false;
    };
    for (auto [old, now] : align(olds, news)) {
      const bool launches = now && rewritten.pragmas.holdsLaunch(*now);
      if (old && now &&
          (launches ? isAsItWas(*old, *now) || addInsides(*old, *now)
                    : !old->isLoop() || isWhole(*old, *now))) {
        close();
        continue;
      }
      if (!(old && now) && !launches &&
          (old ? isIdle(*old) : isIdle(*now) || rewritten.pragmas.onlyUpdates(*now)))
        continue;
      // A loose statement between two loops may be a part of either.
      const bool isLoose = !old || !launches;
      if (!isLoose && !hasLoose) close();
      if (old) open.originals.push_back(old);
      if (now) open.replacements.push_back(now);
      hasLaunch |= launches, hasLoose = isLoose, isComplete &= now != nullptr;
    }
    close();
    return isComplete;
  }

  std::vector<Pair> pairs;

private:
  /// Whether nothing has been split from it.
  bool isWhole(const Stmt &old, const Stmt &now) const {
    return std::ranges::includes(sorted(rewritten.words.of(now.span)),
                                 sorted(original.words.of(old.span)));
  }

  /// Whether its directives are the original's own.
  bool isAsItWas(const Stmt &old, const Stmt &now) const {
    return original.pragmas.around(old, old).text() == rewritten.pragmas.around(now, now).text();
  }

  static Bag shellOf(const Side &side, const Stmt &stmt) {
    Bag words;
    unsigned from = stmt.span.begin;
    for (const Stmt *body : bodiesOf(stmt)) {
      llvm::append_range(words,
                         side.words.of({&side.file, from, std::max(from, body->span.begin)}));
      from = std::max(from, body->span.end);
    }
    llvm::append_range(words, side.words.of({&side.file, from, std::max(from, stmt.span.end)}));
    return words;
  }

  /// Whether `now` is still `old`, on the host, with the launches somewhere inside it.
  bool hasSameShell(const Stmt &old, const Stmt &now) const {
    return old.kind == now.kind && !rewritten.pragmas.isLaunched(now) && old.span.exact &&
           now.span.exact &&
           (now.hasBraces ? old.hasBraces
                          : bodiesOf(old).size() == bodiesOf(now).size() &&
                                shellOf(original, old) == shellOf(rewritten, now));
  }

  /// Pairs what is inside the two, unless a part of a loop has gone elsewhere.
  bool addInsides(const Stmt &old, const Stmt &now) {
    if (!hasSameShell(old, now)) {
      // A data region may have put braces around it.
      return now.hasBraces && !rewritten.pragmas.isLaunched(now) &&
             llvm::count_if(now.children, std::not_fn([](auto *each) { return isIdle(*each); })) ==
                 1 &&
             llvm::any_of(now.children, [&](const Stmt *each) {
               return hasSameShell(old, *each) && addInsides(old, *each);
             });
    }
    const size_t known = pairs.size();
    bool isComplete = !now.hasBraces || addLists(old.children, now.children);
    for (auto [before, after] : llvm::zip(bodiesOf(old), bodiesOf(now)))
      isComplete &= addLists(listIn(*before), listIn(*after));
    isComplete &= llvm::none_of(llvm::drop_begin(pairs, known),
                                [](const Pair &pair) { return pair.originals.empty(); });
    if (isComplete || !old.isLoop()) return true;
    pairs.resize(known);
    return false;
  }

  /// From 0, if `now` cannot stand for `old`, to 2 if they have the same words.
  double likeness(const Stmt &old, const Bag &before, const Stmt &now, const Bag &after) const {
    if (before == after) return 2;
    const bool launches = rewritten.pragmas.holdsLaunch(now);
    if (launches ? bodiesOf(old).empty() && !old.hasBraces : old.kind != now.kind && !now.hasBraces)
      return 0;
    Bag common;
    std::ranges::set_intersection(before, after, std::back_inserter(common));
    // A rewrite adds guards and a fallback, but no more than that goes missing.
    const double kept = double(common.size()) / double(std::max<size_t>(before.size(), 1)),
                 share = double(common.size()) / double(std::max<size_t>(after.size(), 1));
    const bool isAlike = launches ? kept > 0.5 : kept == 1 || std::min(kept, share) > 0.7;
    return isAlike ? kept + share / 100 : 0;
  }

  /// The statements of both lists in order, each with its likest partner or with null.
  std::vector<std::pair<const Stmt *, const Stmt *>> align(const Statements &olds,
                                                           const Statements &news) const {
    // Beyond this many statements to either side, a partner is not looked for.
    const size_t reach =
        32 + std::max(olds.size(), news.size()) - std::min(olds.size(), news.size());
    std::vector<Bag> before, after;
    for (const Stmt *old : olds) before.push_back(sorted(original.words.of(old->span)));
    for (const Stmt *now : news) after.push_back(sorted(rewritten.wordsRunBy(*now)));
    std::vector best(olds.size() + 1, std::vector<double>(news.size() + 1));
    for (size_t i = olds.size(); i-- > 0;)
      for (size_t j = news.size(); j-- > 0;) {
        const bool isNear = i < j + reach && j < i + reach;
        const double own = isNear ? likeness(*olds[i], before[i], *news[j], after[j]) : 0;
        best[i][j] = std::max({best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + own});
      }
    std::vector<std::pair<const Stmt *, const Stmt *>> steps;
    for (size_t i = 0, j = 0; i < olds.size() || j < news.size();) {
      const bool skipsNew = j < news.size() && best[i][j] == best[i][j + 1],
                 skipsOld = !skipsNew && best[i][j] == best[i + 1][j];
      steps.emplace_back(skipsNew ? nullptr : olds[i], skipsOld ? nullptr : news[j]);
      i += !skipsNew, j += !skipsOld;
    }
    return steps;
  }

  const Side &original, &rewritten;
};

/// The bodies of the functions that the file defines, by name and then by place. A template counts
/// once.
std::map<std::string, std::map<unsigned, const Stmt *>> functionsOf(const Side &side) {
  std::map<std::string, std::map<unsigned, const Stmt *>> functions;
  for (const Function &function : side.program.functions) {
    if (!function.body || function.body->children.empty() || function.isUnusedTemplate) continue;
    // A constructor's initialisers come before it.
    const Stmt *block = function.body->children.back();
    const std::string name = function.name.substr(0, function.name.find('<'));
    if (block->span.file == &side.file)
      functions[function.isLambda ? "" : name].emplace(block->span.begin, block);
  }
  return functions;
}

} // namespace

Bag Side::wordsRunBy(const Stmt &stmt) const {
  Bag all = words.of(stmt.span);
  for (const std::string &launcher : pragmas.launchersIn(stmt.span))
    for (const SourceFile &companion : companions) {
      // A kernel stands just before its launcher.
      const std::string_view text = companion.text;
      const size_t end = text.find(" " + launcher + "("), start = text.rfind("__global__", end);
      if (end != std::string_view::npos && start != std::string_view::npos)
        llvm::append_range(all, Words(companion).of({&companion, unsigned(start), unsigned(end)}));
    }
  return all;
}

std::vector<Pair> pairsOf(const Side &original, const Side &rewritten) {
  Pairer pairer(original, rewritten);
  auto olds = functionsOf(original);
  for (const auto &[name, news] : functionsOf(rewritten)) {
    auto old = olds[name].begin();
    const bool areAlike = olds[name].size() == news.size();
    for (const Stmt *now : llvm::make_second_range(news)) {
      const Statements before = areAlike ? listIn(*old++->second) : Statements();
      if (rewritten.pragmas.holdsLaunch(*now)) pairer.addLists(before, listIn(*now));
    }
  }
  llvm::sort(pairer.pairs, [](const Pair &a, const Pair &b) {
    return a.replacements.front()->span.begin < b.replacements.front()->span.begin;
  });
  return pairer.pairs;
}

} // namespace pwadvise::instrument
