#pragma once

#include "analysis/Symbol.h"

#include "llvm/ADT/ArrayRef.h"

#include <deque>
#include <string>
#include <unordered_map>

namespace pwadvise::analysis {

/// Answers to earlier questions. One serves for any question that differs only in which symbols it
/// names, as those about another walk of a nest do, or about another array in it, or about another
/// version of the program. It keeps none of those symbols, so it may outlive them.
class Precedents {
public:
  using Answer = std::optional<Formula>;

  /// A question with its symbols numbered in the order in which they appear.
  class Question {
  public:
    Question(int64_t kind, llvm::ArrayRef<Formula> formulas);

  private:
    friend Precedents;

    void write(int64_t number);
    void add(const Formula &formula);
    void add(const Integer &number);
    void add(const Symbol &symbol);

    std::string shape; ///< Numbers, most of them in one byte each.
    std::vector<const Symbol *> symbols;
  };

  std::optional<Answer> find(const Question &question) const;
  /// The answer may name only the question's symbols.
  void keep(const Question &question, const Answer &answer);

private:
  std::deque<Symbol> numbered; ///< What the answers name in place of their questions' symbols.
  std::unordered_map<std::string, Answer> answers;
};

} // namespace pwadvise::analysis
