#include "analysis/Solver.h"

#include "analysis/Isl.h"
#include "analysis/Symbol.h"
#include "analysis/Witness.h"

#include "llvm/ADT/STLExtras.h"

#include <isl/ctx.h>
#include <isl/ilp.h>
#include <isl/options.h>

namespace pwadvise::analysis {
namespace {

using Kind = Atom::Kind;

/// About a tenth of a second. Counting operations, not time, keeps the output deterministic.
constexpr unsigned long Budget = 400'000;
constexpr unsigned MostExhaustions = 4;
constexpr unsigned MostQuestions = 6000;

Formula limitsOfType(const Symbol &symbol) {
  if (!hasLimitsOfType(symbol)) return 1;
  return between(leastOf(*symbol.type), symbol, mostOf(*symbol.type));
}

} // namespace

/// One question: its parameters, and its budget.
class Solver::Query : public IslSpace {
public:
  Query(Solver &solver, const std::vector<Formula> &formulas)
      : IslSpace(solver.isl, formulas), solver(solver) {}
  Query(const Query &) = delete;
  Query &operator=(const Query &) = delete;

  ~Query() {
    if (failed() && ++solver.exhausted == MostExhaustions) solver.economise();
    isl_ctx_reset_error(solver.isl);
    isl_ctx_reset_operations(solver.isl);
  }

  bool failed() const { return isl_ctx_last_error(solver.isl) != isl_error_none; }
  bool isEmpty(const IslSet &set) const {
    return isl_set_is_empty(set.get()) == isl_bool_true && !failed();
  }

  /// Where `condition` holds and every symbol is within its bounds.
  IslSet boundedSetOf(const Formula &condition, bool withTypes = false) const {
    std::vector<Formula> all = {condition};
    for (const Formula &parameter : parameters())
      if (const Symbol *symbol = parameter.symbol()) {
        all.push_back(symbol->bounds());
        if (withTypes) all.push_back(limitsOfType(*symbol));
      }
    return setOf(all);
  }

  std::optional<Integer> leastIn(const IslSet &set, const Formula &value) const {
    IslFunction function = isl_pw_aff_intersect_params(functionOf(value), set);
    return integerOf(isl_pw_aff_min_val(function));
  }

  /// Adds what the bounds of its operands say of each product and quotient.
  IslSet tighten(IslSet set) const {
    for (const Formula &parameter : llvm::reverse(parameters())) {
      const auto &factors = parameter.terms()[0].factors;
      if (parameter.symbol()) continue;
      Formula known =
          factors.size() == 1
              ? boundsOfDivision(set, *factors[0])
              : boundsOfProduct(
                    set, Formula(*factors[0]),
                    Formula::Term{Integer(1), {factors.begin() + 1, factors.end()}}.monomial());
      set = isl_set_intersect(set, setOf(known));
    }
    return set;
  }

  /// `context`, as far as it speaks of the symbols of `formula`.
  IslSet contextFor(const Formula &formula, const Formula &context) const {
    std::vector<const Symbol *> kept = formula.symbols();
    return eliminate(boundedSetOf(context),
                     [&](const Symbol &symbol) { return !llvm::is_contained(kept, &symbol); });
  }

private:
  /// The amounts by which `value` exceeds its least and falls short of its most: both at least 0.
  std::vector<Formula> marginsOf(const IslSet &set, const Formula &value) const {
    std::vector<Formula> margins;
    for (const Formula &side : {value, -value})
      if (std::optional<Integer> bound = leastIn(set, side); bound && abs(*bound) < INT32_MAX / 2)
        margins.push_back(side - *bound);
    return margins;
  }

  Formula boundsOfProduct(const IslSet &set, const Formula &a, const Formula &b) const {
    Formula known = 1;
    std::vector<Formula> right = marginsOf(set, b);
    for (const Formula &x : marginsOf(set, a))
      for (const Formula &y : right) known = known && lessEqual(0, x * y);
    return known;
  }

  Formula boundsOfDivision(const IslSet &set, const Atom &division) const {
    const Formula &a = division.operands[0], &b = division.operands[1];
    if (!isEmpty(isl_set_intersect(set, setOf(less(a, 0) || less(b, 1))))) return 1;
    return between(0, Formula(division), division.kind == Kind::Quotient ? a : b - 1);
  }

  Solver &solver;
};

Solver::Solver(std::shared_ptr<Precedents> precedents)
    : precedents(std::move(precedents)), isl(isl_ctx_alloc()) {
  isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
  renewBudget();
}

bool Solver::mayAsk() {
  asked += exhausted < MostExhaustions ? 1 : 10;
  if (asked > MostQuestions) ++exhausted;
  return asked <= MostQuestions;
}

void Solver::renewBudget() {
  exhausted = asked = 0;
  impossible.clear();
  isl_ctx_set_max_operations(isl, Budget);
}

void Solver::economise() { isl_ctx_set_max_operations(isl, Budget / 50); }

Solver::~Solver() { isl_ctx_free(isl); }

std::optional<Formula> Solver::answer(Topic topic, llvm::ArrayRef<Formula> formulas,
                                      llvm::function_ref<std::optional<Formula>()> ask) {
  Precedents::Question question(static_cast<int64_t>(topic), formulas);
  if (std::optional<Precedents::Answer> known = precedents->find(question)) return *known;
  unsigned before = exhausted;
  std::optional<Formula> found = ask();
  if (exhausted == before) precedents->keep(question, found);
  return found;
}

bool Solver::isImpossible(const Formula &condition) {
  if (condition.constant()) return condition.isFalse();
  if (auto known = impossible.find(condition); known != impossible.end()) return known->second;
  if (!mayAsk()) return false;
  if (Solubility found = seekWitness(condition); found != Solubility::Unknown)
    return impossible[condition] = found == Solubility::None;
  std::optional<Formula> isEmpty = answer(Topic::Emptiness, condition, [&] {
    Query query(*this, {condition});
    IslSet set = query.boundedSetOf(condition, /*withTypes=*/true);
    bool isAffine =
        llvm::all_of(query.parameters(), [](const Formula &each) { return each.symbol(); });
    return Formula(query.isEmpty(set) || (!isAffine && query.isEmpty(query.tighten(set))));
  });
  return impossible[condition] = isEmpty && isEmpty->isTrue();
}

bool Solver::implies(const Formula &context, const Formula &condition) {
  std::vector<Formula> given = conjunctsOf(context);
  return llvm::all_of(conjunctsOf(condition), [&](const Formula &part) {
    return llvm::is_contained(given, part) || isImpossible(context && !part);
  });
}

std::optional<Formula> Solver::simplify(const Formula &condition, const Formula &context) {
  if (condition.constant()) return condition;
  if (!mayAsk()) return std::nullopt;
  return answer(Topic::Simplification, {condition, context}, [&]() -> std::optional<Formula> {
    Query query(*this, {condition, context});
    IslSet known = query.contextFor(condition, context);
    IslSet set = isl_set_coalesce(isl_set_intersect(query.setOf(condition), known));
    if (query.isEmpty(set)) return 0;
    if (query.isEmpty(isl_set_subtract(known, set))) return 1;
    set = isl_set_coalesce(isl_set_gist(isl_set_compute_divs(set), known));
    std::optional<Formula> result = query.formulaOf(set, query.setOf(1));
    return query.failed() ? std::nullopt : result;
  });
}

std::optional<Formula> Solver::least(const Formula &value, const Formula &domain,
                                     const Formula &context) {
  if (!value.mentions(isInner)) return value;
  if (!isAffineIn(value, isInner) || !isAffineIn(domain, isInner) || !mayAsk()) return std::nullopt;
  return answer(Topic::Least, {value, domain, context},
                [&] { return askLeast(value, domain, context); });
}

std::optional<Formula> Solver::askLeast(const Formula &value, const Formula &domain,
                                        const Formula &context) {
  Symbol result{.kind = Symbol::Kind::Entry, .id = UINT_MAX};
  Formula graph = exists(isInner, domain && equal(result, value));
  Query query(*this, {result, graph, context});
  IslSet values = isl_set_move_dims(isl_set_from_params(query.setOf(graph)), isl_dim_set, 0,
                                    isl_dim_param, 0, 1);
  IslSet known = isl_set_project_out(query.contextFor(graph, context), isl_dim_param, 0, 1);
  IslFunction function = isl_set_dim_min(isl_set_intersect_params(values, known), 0);
  if (isl_pw_aff_involves_nan(function.get()) != isl_bool_false) return std::nullopt;
  function = isl_pw_aff_coalesce(function);
  IslSet defined = isl_pw_aff_domain(function);
  std::optional<Formula> formula = query.formulaOf(function, defined);
  return query.failed() ? std::nullopt : formula;
}

std::optional<Integer> Solver::fixedValue(const Formula &value, const Formula &context) {
  if (value.constant() || !mayAsk()) return value.constant();
  std::optional<Formula> fixed =
      answer(Topic::FixedValue, {value, context}, [&]() -> std::optional<Formula> {
        Query query(*this, {value, context});
        IslSet set = query.boundedSetOf(context);
        std::optional<Integer> least = query.leastIn(set, value),
                               negated = query.leastIn(set, -value);
        return least && negated && *least == -*negated && !query.failed() ? least : std::nullopt;
      });
  return fixed ? fixed->constant() : std::nullopt;
}

Formula Solver::resolve(const Formula &value, const Formula &context) {
  return value.mapAtoms([&](const Atom &atom) {
    if (atom.kind == Kind::Exists) return Formula(atom);
    if (atom.kind >= Kind::NonNegative) {
      if (implies(context, Formula(atom))) return Formula(1);
      if (implies(context, !Formula(atom))) return Formula(0);
      if (atom.kind >= Kind::And) return Formula(atom);
    }
    std::vector<Formula> x = atom.operands;
    for (Formula &operand : x) operand = resolve(operand, context);
    if (atom.kind == Kind::Select) {
      if (implies(context, x[0])) return x[1];
      if (implies(context, !x[0])) return x[2];
    } else if (atom.kind == Kind::Min || atom.kind == Kind::Max) {
      if (implies(context, lessEqual(x[0], x[1]))) return x[atom.kind == Kind::Min ? 0 : 1];
      if (implies(context, lessEqual(x[1], x[0]))) return x[atom.kind == Kind::Min ? 1 : 0];
    }
    return atom.with(x);
  });
}

bool isAffineIn(const Formula &formula, SymbolTest test) {
  return llvm::all_of(formula.terms(), [&](const Formula::Term &term) {
    if (isOpaque(term)) return !term.monomial().mentions(test);
    return term.factors.empty() || llvm::all_of(term.factors[0]->operands, [&](auto &operand) {
             return isAffineIn(operand, test);
           });
  });
}

} // namespace pwadvise::analysis
