#pragma once

#include "analysis/Context.h"
#include "emit/Layout.h"

namespace pwadvise::check {

/// Collects the edits of one fix. It is dropped if any of them would be in a macro or a header.
class Mending {
public:
  Mending &replace(Span span, std::string text);
  Mending &add(const Directive &directive, const std::string &clause);
  Mending &remove(const Clause &clause);
  /// Takes the item out of its list, and the clause with it if it is the last.
  Mending &remove(const Clause &clause, const Item &item);
  /// Takes the item out, and gives the directive `replacement`, a whole clause, instead.
  Mending &move(const Directive &directive, const Clause &clause, const Item &item,
                const std::string &replacement);
  /// Takes `variable` out of a `shared` clause, where another clause is to list it.
  Mending &unshare(const Directive &directive, const Variable &variable);
  /// Puts a directive before `stmt` and those that govern it.
  Mending &precede(const Stmt &stmt, const emit::Directive &directive);
  Mending &fail();

  void offer(Diagnostic &diagnostic, std::string message);

private:
  std::vector<Edit> edits;
  bool isPossible = true;
};

/// A clause that moves `item` like that in the dialect of `directive`, and suits its kind.
std::string clauseFor(const Directive &directive, Transfer transfer, std::string_view item);

/// The statement with the directives that govern it.
Span withDirectives(const Stmt &stmt);

/// Whether the text of `item`, which stands at `from`, would mean the same memory before `to`.
bool meansTheSame(const analysis::Context &context, const Item &item, const Stmt &from,
                  const Stmt &to);

} // namespace pwadvise::check
