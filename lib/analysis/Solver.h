#pragma once

#include "analysis/Precedents.h"

#include <memory>
#include <unordered_map>

struct isl_ctx;

namespace pwadvise::analysis {

/// Answers questions about formulas, with isl where `seekWitness` cannot. A product of unknowns is
/// an unknown of its own, so every answer errs towards "possible". Each question has a budget, and
/// errs that way when it runs out.
class Solver {
public:
  explicit Solver(std::shared_ptr<Precedents> precedents = std::make_shared<Precedents>());
  Solver(const Solver &) = delete;
  Solver &operator=(const Solver &) = delete;
  ~Solver();

  bool isImpossible(const Formula &condition);
  bool implies(const Formula &context, const Formula &condition);

  /// A condition without `Exists` that is true wherever `context` and `condition` are, and is the
  /// same as `condition` there unless a bound symbol is multiplied by an unknown.
  std::optional<Formula> simplify(const Formula &condition, const Formula &context);

  /// The least of `value` over all values of the inner symbols that make `domain` true. It is
  /// meaningless where there are none, or `context` is false.
  std::optional<Formula> least(const Formula &value, const Formula &domain, const Formula &context);

  /// The number that `value` always is under `context`, if there is one.
  std::optional<Integer> fixedValue(const Formula &value, const Formula &context);

  /// `value` without the choices that `context` decides.
  Formula resolve(const Formula &value, const Formula &context);

  /// Starts on a new subject. Once a few questions about one have run out, the rest get little
  /// time, and there is a limit to their number.
  void renewBudget();
  /// Gives each further question about this subject little time.
  void economise();
  bool hasRunOut() const { return exhausted > 0; }

  const std::shared_ptr<Precedents> precedents;

private:
  class Query;

  enum class Topic { Emptiness, Simplification, Least, FixedValue };

  bool mayAsk();
  /// The answer that `ask` gives, or has given before.
  std::optional<Formula> answer(Topic topic, llvm::ArrayRef<Formula> formulas,
                                llvm::function_ref<std::optional<Formula>()> ask);
  std::optional<Formula> askLeast(const Formula &value, const Formula &domain,
                                  const Formula &context);

  isl_ctx *isl;
  unsigned exhausted = 0;
  unsigned asked = 0;
  std::unordered_map<Formula, bool> impossible; ///< The answers so far about this subject.
};

/// Whether isl can see all of how `formula` depends on the symbols that pass `test`.
bool isAffineIn(const Formula &formula, SymbolTest test);

} // namespace pwadvise::analysis
