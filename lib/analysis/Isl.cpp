#include "analysis/Isl.h"

#include "analysis/Solver.h"
#include "analysis/Symbol.h"

#include "llvm/ADT/STLExtras.h"

#include <isl/ast_build.h>
#include <isl/id.h>
#include <isl/local_space.h>
#include <isl/space.h>

#include <numeric>

namespace pwadvise::analysis {
namespace {

using Kind = Atom::Kind;
using IslExpr = IslHandle<isl_ast_expr, isl_ast_expr_copy, isl_ast_expr_free>;
using IslBuild = IslHandle<isl_ast_build, isl_ast_build_copy, isl_ast_build_free>;
using IslId = IslHandle<isl_id, isl_id_copy, isl_id_free>;

constexpr int64_t Chunk = int64_t(1) << 32;

auto isBoundBy(const Atom &quantifier) {
  return [&quantifier](const Symbol &symbol) { return quantifier.binds(symbol); };
}

/// isl has no `!=`, and says `x < 0 || x > 0`.
Formula either(const Formula &a, const Formula &b) {
  auto isBound = [](const Formula &side) {
    return side.atom() && side.atom()->kind == Kind::NonNegative;
  };
  bool skipsOne = isBound(a) && isBound(b) && a.atom()->operands[0] + b.atom()->operands[0] == -2;
  return skipsOne ? !equal(a.atom()->operands[0], -1) : a || b;
}

std::optional<Formula> combine(isl_ast_expr_op_type op, const std::vector<Formula> &x) {
  auto fold = [&](Formula (*pair)(const Formula &, const Formula &)) {
    return std::accumulate(x.begin() + 1, x.end(), x[0], pair);
  };
  switch (op) {
  case isl_ast_expr_op_and:
  case isl_ast_expr_op_and_then: return allOf(x);
  case isl_ast_expr_op_or:
  case isl_ast_expr_op_or_else: return fold(either);
  case isl_ast_expr_op_max: return fold(maximum);
  case isl_ast_expr_op_min: return fold(minimum);
  case isl_ast_expr_op_minus: return -x[0];
  case isl_ast_expr_op_add: return x[0] + x[1];
  case isl_ast_expr_op_sub: return x[0] - x[1];
  case isl_ast_expr_op_mul: return x[0] * x[1];
  case isl_ast_expr_op_div:
  case isl_ast_expr_op_pdiv_q: return quotient(x[0], x[1]);
  case isl_ast_expr_op_fdiv_q:
    return select(lessEqual(0, x[0]), quotient(x[0], x[1]), quotient(x[0] - x[1] + 1, x[1]));
  case isl_ast_expr_op_pdiv_r:
  case isl_ast_expr_op_zdiv_r: return remainder(x[0], x[1]);
  case isl_ast_expr_op_cond:
  case isl_ast_expr_op_select: return select(x[0], x[1], x[2]);
  case isl_ast_expr_op_eq: return equal(x[0], x[1]);
  case isl_ast_expr_op_le: return lessEqual(x[0], x[1]);
  case isl_ast_expr_op_lt: return less(x[0], x[1]);
  case isl_ast_expr_op_ge: return lessEqual(x[1], x[0]);
  case isl_ast_expr_op_gt: return less(x[1], x[0]);
  default: return std::nullopt;
  }
}

} // namespace

bool isOpaque(const Formula::Term &term) {
  if (term.factors.size() != 1) return !term.factors.empty();
  const Atom &atom = *term.factors[0];
  bool divides = atom.kind == Kind::Quotient || atom.kind == Kind::Remainder;
  return divides && !(atom.operands[1].constant() > Integer(0));
}

std::optional<Integer> integerOf(const IslValue &value) {
  if (isl_val_is_int(value.get()) != isl_bool_true) return std::nullopt;
  std::vector<uint32_t> chunks(isl_val_n_abs_num_chunks(value.get(), sizeof(uint32_t)));
  isl_val_get_abs_num_chunks(value.get(), sizeof(uint32_t), chunks.data());
  Integer number(0);
  for (uint32_t chunk : llvm::reverse(chunks)) number = number * Chunk + chunk;
  return isl_val_is_neg(value.get()) ? -number : number;
}

IslSpace::IslSpace(isl_ctx *isl, const std::vector<Formula> &formulas) : isl(isl) {
  for (const Formula &formula : formulas) collect(formula);
  isl_space *space = isl_space_params_alloc(isl, unknowns.size());
  for (auto [at, unknown] : llvm::enumerate(unknowns))
    space = isl_space_set_dim_id(space, isl_dim_param, at, isl_id_alloc(isl, "p", &unknown));
  everything = isl_set_universe(space);
}

void IslSpace::collect(const Formula &formula) {
  for (const Formula::Term &term : formula.terms()) {
    Formula monomial = term.monomial();
    if (llvm::is_contained(unknowns, monomial)) continue;
    if (isOpaque(term) || monomial.symbol()) unknowns.push_back(monomial);
    if (const Symbol *symbol = monomial.symbol()) collect(symbol->bounds());
    if (term.factors.size() > 1) {
      collect(Formula(*term.factors[0]));
      collect(Formula::Term{Integer(1), {term.factors.begin() + 1, term.factors.end()}}.monomial());
    } else if (monomial.atom()) {
      for (const Formula &operand : monomial.atom()->operands) collect(operand);
    }
  }
}

IslValue IslSpace::valueOf(const Integer &number) const {
  isl_val *low = isl_val_int_from_si(isl, static_cast<int64_t>(number % Chunk));
  if (number / Chunk == 0) return low;
  return isl_val_add(isl_val_mul_ui(valueOf(number / Chunk), Chunk), low);
}

std::optional<int> IslSpace::positionOf(const Formula::Term &term) const {
  auto found = llvm::find(unknowns, term.monomial());
  return found == unknowns.end() ? std::nullopt : std::optional<int>(found - unknowns.begin());
}

IslFunction IslSpace::functionOf(const Formula &value) const {
  isl_aff *linear = isl_aff_zero_on_domain_space(isl_set_get_space(everything.get()));
  std::vector<const Formula::Term *> others;
  for (const Formula::Term &term : value.terms())
    if (term.factors.empty())
      linear = isl_aff_set_constant_val(linear, valueOf(term.coefficient));
    else if (std::optional<int> at = positionOf(term))
      linear = isl_aff_set_coefficient_val(linear, isl_dim_param, *at, valueOf(term.coefficient));
    else
      others.push_back(&term);
  IslFunction total = isl_pw_aff_from_aff(linear);
  for (const Formula::Term *term : others)
    total = isl_pw_aff_add(
        total, isl_pw_aff_scale_val(functionOf(*term->factors[0]), valueOf(term->coefficient)));
  return total;
}

bool IslSpace::addRow(isl_mat *&matrix, const Formula &value) const {
  std::vector<int> columns;
  for (const Formula::Term &term : value.terms()) {
    std::optional<int> at = term.factors.empty() ? -1 : positionOf(term);
    if (!at) return false;
    columns.push_back(*at + 1);
  }
  int row = isl_mat_rows(matrix);
  matrix = isl_mat_add_zero_rows(matrix, 1);
  for (auto [term, column] : llvm::zip(value.terms(), columns))
    matrix = isl_mat_set_element_val(matrix, row, column, valueOf(term.coefficient));
  return true;
}

IslSet IslSpace::setOf(const std::vector<Formula> &conditions) const {
  // isl simplifies after each intersection, so the linear constraints go in all at once.
  isl_mat *equalities = isl_mat_alloc(isl, 0, unknowns.size() + 1),
          *bounds = isl_mat_copy(equalities);
  std::vector<Formula> others;
  for (const Formula &condition : conditions)
    for (const Formula &part : conjunctsOf(condition)) {
      const Atom *atom = part.atom();
      bool isTest = atom && (atom->kind == Kind::NonNegative || atom->kind == Kind::Zero);
      if (!isTest || !addRow(atom->kind == Kind::Zero ? equalities : bounds, atom->operands[0]))
        others.push_back(part);
    }
  IslSet result = isl_set_from_basic_set(isl_basic_set_from_constraint_matrices(
      isl_set_get_space(everything.get()), equalities, bounds, isl_dim_cst, isl_dim_param,
      isl_dim_set, isl_dim_div));
  for (const Formula &part : others) result = isl_set_intersect(result, setOf(part));
  return result;
}

IslFunction IslSpace::functionOf(const Atom &atom) const {
  auto operand = [&](size_t at) { return functionOf(atom.operands[at]); };
  switch (atom.kind) {
  case Kind::Symbol: return nullptr;
  case Kind::Quotient: return isl_pw_aff_tdiv_q(operand(0), operand(1));
  case Kind::Remainder: return isl_pw_aff_tdiv_r(operand(0), operand(1));
  case Kind::Min: return isl_pw_aff_min(operand(0), operand(1));
  case Kind::Max: return isl_pw_aff_max(operand(0), operand(1));
  case Kind::Select: return isl_pw_aff_cond(operand(0), operand(1), operand(2));
  default: return isl_set_indicator_function(setOf(Formula(atom)));
  }
}

IslSet IslSpace::setOf(const Formula &condition) const {
  if (condition.isFalse()) return isl_set_empty(isl_set_get_space(everything.get()));
  if (condition.constant()) return everything;
  if (!condition.isCondition()) return isl_pw_aff_non_zero_set(functionOf(condition));

  const Atom &atom = *condition.atom();
  const Formula &first = atom.operands[0];
  if (atom.kind == Kind::NonNegative) return isl_pw_aff_nonneg_set(functionOf(first));
  if (atom.kind == Kind::Zero) return isl_pw_aff_zero_set(functionOf(first));
  if (atom.kind == Kind::Exists) return eliminate(setOf(first), isBoundBy(atom));
  if (atom.kind == Kind::Not) {
    // The complement of a set that is too large would be too small.
    const Atom &denied = *first.atom();
    if (denied.kind == Kind::Exists && !isAffineIn(denied.operands[0], isBoundBy(denied)))
      return everything;
    return isl_set_complement(setOf(first));
  }
  if (atom.kind == Kind::And) return setOf(atom.operands);
  IslSet result = setOf(first);
  for (const Formula &operand : llvm::drop_begin(atom.operands))
    result = isl_set_union(result, setOf(operand));
  return isl_set_coalesce(result);
}

IslSet IslSpace::eliminate(IslSet set, SymbolTest test) const {
  for (auto [at, unknown] : llvm::enumerate(unknowns))
    if (unknown.mentions(test))
      set = isl_set_project_out_param_id(set,
                                         isl_set_get_dim_id(everything.get(), isl_dim_param, at));
  return isl_set_coalesce(isl_set_align_params(set, isl_set_get_space(everything.get())));
}

std::optional<Formula> IslSpace::formulaOf(const IslSet &set, const IslSet &context) const {
  IslBuild build = isl_ast_build_from_context(context);
  return formulaOf(isl_ast_build_expr_from_set(build.get(), set));
}

std::optional<Formula> IslSpace::formulaOf(const IslFunction &function,
                                           const IslSet &context) const {
  IslBuild build = isl_ast_build_from_context(context);
  return formulaOf(isl_ast_build_expr_from_pw_aff(build.get(), function));
}

std::optional<Formula> IslSpace::formulaOf(isl_ast_expr *taken) const {
  IslExpr owner = taken;
  isl_ast_expr *expr = owner.get();
  if (!expr) return std::nullopt;
  if (isl_ast_expr_get_type(expr) == isl_ast_expr_int) return integerOf(isl_ast_expr_get_val(expr));
  if (isl_ast_expr_get_type(expr) == isl_ast_expr_id)
    return *static_cast<const Formula *>(isl_id_get_user(IslId(isl_ast_expr_get_id(expr)).get()));

  std::vector<Formula> operands;
  for (int at = 0; at < isl_ast_expr_op_get_n_arg(expr); ++at) {
    std::optional<Formula> operand = formulaOf(isl_ast_expr_op_get_arg(expr, at));
    if (!operand) return std::nullopt;
    operands.push_back(*operand);
  }
  return combine(isl_ast_expr_op_get_type(expr), operands);
}

} // namespace pwadvise::analysis
