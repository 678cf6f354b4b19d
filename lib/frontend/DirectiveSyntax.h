#pragma once

#include "model/Directive.h"

#include "llvm/ADT/ArrayRef.h"

namespace pwadvise::frontend {

/// A token of a directive, after macros have been expanded.
struct Word {
  std::string text;
  size_t number; ///< Its position in the directive.
};

using Words = llvm::ArrayRef<Word>;

/// A directive whose expressions the compiler has yet to read.
struct DirectiveSyntax {
  enum class Place { BeforeStatement, AmongStatements, AmongDeclarations };

  Directive directive;
  Place place = Place::BeforeStatement;
  /// The first and last words of each, in the order in which `forEachGap` comes to them.
  std::vector<std::pair<size_t, size_t>> expressions;
  std::string error; ///< What is wrong with its punctuation, if anything.
};

/// `words` are those after `omp` or `acc`. The directive's own `span` is left to the caller.
DirectiveSyntax parseDirective(Dialect dialect, Words words,
                               llvm::function_ref<Span(Words)> spanOf);

/// Calls `fill` on each pointer that awaits an expression, with the item if it is the item's place.
void forEachGap(Directive &directive, llvm::function_ref<void(const Expr *&, Item *)> fill);

} // namespace pwadvise::frontend
