#include "instrument/Pragmas.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::instrument {
namespace {

/// The words that name the directive, or are clauses: those outside any parentheses.
std::vector<std::string_view> keywordsOf(const Pragma &pragma) {
  std::vector<std::string_view> keywords;
  int depth = 0;
  for (const std::string &word : pragma.words) {
    depth += (word == "(") - (word == ")");
    if (depth == 0) keywords.emplace_back(word);
  }
  return keywords;
}

bool isLaunch(const Pragma &pragma) {
  return !hasWord(pragma, {"data", "update", "declare", "end", "routine"}) &&
         hasWord(pragma, {"parallel", "target", "teams", "for", "simd", "loop", "taskloop",
                          "kernels", "serial"});
}

bool governsNext(const Pragma &pragma) {
  return isLaunch(pragma) || (hasWord(pragma, {"data"}) && !hasWord(pragma, {"enter", "exit"}));
}

bool isUpdate(const Pragma &pragma) {
  return hasWord(pragma, {"update"}) && !hasWord(pragma, {"atomic"});
}

/// Each keyword, with what it has in parentheses.
std::vector<std::string> clausesOf(const Pragma &pragma) {
  std::vector<std::string> clauses;
  int depth = 0;
  for (const std::string &word : pragma.words) {
    if (depth == 0 && word != "(")
      clauses.push_back(word);
    else
      clauses.back() += " " + word;
    depth += (word == "(") - (word == ")");
  }
  return clauses;
}

bool suitsParallelFor(llvm::StringRef clause) {
  return !clause.starts_with("if ( target :") &&
         llvm::is_contained({"private", "firstprivate", "lastprivate", "shared", "reduction",
                             "collapse", "schedule", "if"},
                            clause.split(' ').first);
}

/// Splits at each `separator` that is outside brackets, and is no part of a `?:`.
std::vector<std::string> partsOf(llvm::StringRef words, llvm::StringRef separator) {
  std::vector<std::string> parts(1);
  int depth = 0, questions = 0;
  for (llvm::StringRef word : llvm::split(words.trim(), ' ')) {
    depth += (word == "(" || word == "[") - (word == ")" || word == "]");
    if (depth < 0) break;
    if (depth == 0 && questions == 0 && word == separator) {
      parts.emplace_back();
      continue;
    }
    if (depth == 0) questions += (word == "?") - (questions > 0 && word == ":");
    parts.back() += (parts.back().empty() ? "" : " ") + word.str();
  }
  return parts;
}

bool callsLauncher(const Stmt &stmt) {
  return stmt.is(Stmt::Kind::Expression) && stmt.expr->callee && !stmt.expr->operands.empty() &&
         (*stmt.expr)[0].type->spelling == "pw_caller";
}

/// Whether it calls some of `functions`, perhaps under conditions, and does nothing else.
bool onlyCalls(const Stmt &stmt, std::initializer_list<std::string_view> functions) {
  bool calls = false, doesMore = false;
  forEachStmt(stmt, [&](const Stmt &part) {
    if (part.is(Stmt::Kind::Expression) && part.expr->callee &&
        llvm::is_contained(functions, part.expr->callee->name))
      calls = true;
    else
      doesMore |= !part.is(Stmt::Kind::Block) && !part.is(Stmt::Kind::If) &&
                  !part.is(Stmt::Kind::Declaration);
  });
  return calls && !doesMore;
}

/// The lines that follow keep their numbers.
Edit replaced(const Pragma &pragma, const std::string &line) {
  return {pragma.span, line + std::string(llvm::count(pragma.span.text(), '\n'), '\n')};
}

} // namespace

std::vector<Section> outputsOf(const Pragma &pragma) {
  std::vector<Section> outputs;
  for (llvm::StringRef clause : clausesOf(pragma)) {
    if (!clause.consume_front("map ( from :") && !clause.consume_front("copyout (")) continue;
    for (llvm::StringRef item : partsOf(clause, ",")) {
      const auto [name, rest] = item.split(" [ ");
      const std::vector<std::string> bounds = partsOf(rest, ":");
      if (rest.empty())
        outputs.push_back({name.str()});
      else if (bounds.size() == 2 && !bounds[1].empty())
        outputs.push_back({name.str(), bounds[0].empty() ? "0" : bounds[0], bounds[1]});
    }
  }
  return outputs;
}

bool hasWord(const Pragma &pragma, std::initializer_list<std::string_view> words) {
  return llvm::any_of(keywordsOf(pragma),
                      [&](std::string_view word) { return llvm::is_contained(words, word); });
}

Pragmas::Pragmas(const Program &program, const SourceFile &file) : file(file) {
  for (const Stmt &stmt : program.statements)
    if (stmt.span.file == &file) {
      starts.insert(stmt.span.begin);
      bounds.insert({stmt.span.begin, stmt.span.end});
      if (!callsLauncher(stmt)) continue;
      launched.insert(stmt.span.begin);
      launchers[stmt.span.begin] = stmt.expr->callee->name;
    }
  for (const Pragma &line : file.preprocessorLines) {
    if (line.kind != Pragma::Kind::Pragma || line.words.size() < 2 ||
        (line.words[0] != "omp" && line.words[0] != "acc"))
      continue;
    auto holdsIt = [&](const InactiveCode &code) { return code.span.contains(line.span); };
    if (llvm::any_of(file.inactiveCode, holdsIt)) continue;
    all.push_back(&line);
    if (auto next = starts.lower_bound(line.span.end); isLaunch(line) && next != starts.end())
      launched.insert(*next);
  }
}

bool Pragmas::holdsLaunch(const Stmt &stmt) const {
  auto next = launched.lower_bound(stmt.span.begin);
  if (stmt.span.file != &file || next == launched.end() || *next >= stmt.span.end) return false;
  // It may be in a lambda, which is a function of its own.
  return isLaunched(stmt) || llvm::any_of(substatementsOf(stmt),
                                          [&](const Stmt *inner) { return holdsLaunch(*inner); });
}

bool Pragmas::onlyMoves(const Stmt &stmt) {
  return onlyCalls(stmt, {"pw_enter", "pw_update", "pw_exit"});
}

std::vector<std::string> Pragmas::launchersIn(Span span) const {
  auto names = llvm::make_second_range(
      llvm::make_range(launchers.lower_bound(span.begin), launchers.lower_bound(span.end)));
  return {names.begin(), names.end()};
}

bool Pragmas::onlyUpdates(const Stmt &stmt) const {
  if (onlyCalls(stmt, {"pw_update"})) return true;
  return stmt.hasBraces &&
         llvm::all_of(stmt.children,
                      [](const Stmt *each) { return each->is(Stmt::Kind::Declaration); }) &&
         llvm::any_of(in(stmt.span), [](const Pragma *pragma) { return isUpdate(*pragma); });
}

std::vector<const Pragma *> Pragmas::in(Span span) const {
  std::vector<const Pragma *> found;
  llvm::copy_if(all, std::back_inserter(found),
                [&](const Pragma *pragma) { return span.contains(pragma->span); });
  return found;
}

std::vector<const Pragma *> Pragmas::before(unsigned offset) const {
  return in({&file, *std::prev(bounds.lower_bound(offset)), offset});
}

std::vector<const Pragma *> Pragmas::after(unsigned offset) const {
  auto next = bounds.upper_bound(offset);
  return in({&file, offset, next == bounds.end() ? offset : *next});
}

Span Pragmas::around(const Stmt &first, const Stmt &last) const {
  Span span = {&file, first.span.begin, last.span.end, true};
  const std::vector<const Pragma *> leading = before(span.begin);
  for (auto pragma = leading.rbegin(); pragma != leading.rend() && governsNext(**pragma); ++pragma)
    span.begin = (*pragma)->span.begin;
  if (!last.parent->hasBraces) return span;
  const std::vector<const Stmt *> &siblings = last.parent->children;
  for (auto next = llvm::find(siblings, &last) + 1;; span.end = (*next++)->span.end) {
    for (const Pragma *pragma : after(span.end)) {
      if (!isUpdate(*pragma)) return span;
      span.end = pragma->span.end;
    }
    if (next == siblings.end() || !onlyUpdates(**next)) return span;
  }
}

std::vector<Edit> Pragmas::withoutTeams() const {
  std::vector<Edit> edits;
  for (const Pragma *pragma : all) {
    const llvm::StringRef text = pragma->span.text();
    if (!hasWord(*pragma, {"teams", "target"}) || !isLaunch(*pragma) || !text.starts_with('#'))
      continue;
    const bool isLoop = hasWord(*pragma, {"distribute", "for", "loop"});
    std::string line = isLoop ? "#pragma omp parallel for" : "#pragma";
    for (const std::string &clause : clausesOf(*pragma))
      if (isLoop ? suitsParallelFor(clause) : !clause.starts_with("num_teams"))
        line += " " + clause;
    edits.push_back(replaced(*pragma, line));
  }
  return edits;
}

std::vector<Edit> Pragmas::withLocks() const {
  std::vector<Edit> edits;
  for (const Pragma *pragma : all)
    if (pragma->words[0] == "omp" && pragma->words[1] == "atomic" &&
        pragma->span.text().starts_with('#'))
      edits.push_back(replaced(*pragma, "PW_FENCE_LOCKED"));
  return edits;
}

} // namespace pwadvise::instrument
