#include "analysis/Context.h"

namespace pwadvise::analysis {

using Kind = Expr::Kind;

const Expr &Context::loadOf(const Variable &variable) {
  const Expr *&known = loads[&variable];
  if (known) return *known;
  const Expr &name = madeExpressions.emplace_back(
      Expr{.kind = Kind::Variable, .type = variable.type, .variable = &variable});
  return *(known = &madeExpressions.emplace_back(
               Expr{.kind = Kind::Load, .type = variable.type, .operands = {&name}}));
}

const Expr &Context::elementOf(const Expr &pointer) {
  const Expr *&known = elements[&pointer];
  if (!known)
    known = &madeExpressions.emplace_back(Expr{.kind = Kind::Element,
                                               .type = pointer.type->element,
                                               .span = pointer.span,
                                               .operands = {&pointer}});
  return *known;
}

const Expr &Context::memberOf(const Expr &container, const Field &part) {
  const Expr *&known = members[{&container, &part}];
  if (known) return *known;
  Span near = {container.span.file, container.span.begin, container.span.end};
  const Expr &place = madeExpressions.emplace_back(Expr{.kind = Kind::Member,
                                                        .type = part.type,
                                                        .span = near,
                                                        .operands = {&container},
                                                        .field = &part});
  return *(known = &madeExpressions.emplace_back(
               Expr{.kind = Kind::Load, .type = part.type, .span = near, .operands = {&place}}));
}

const Expr &Context::substituted(const Expr &expr,
                                 const std::map<const Variable *, const Expr *> &values) {
  if (auto known = values.find(loadedVariable(expr)); known != values.end()) return *known->second;
  std::vector<const Expr *> operands = expr.operands;
  for (const Expr *&operand : operands) operand = &substituted(*operand, values);
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): expressions outlive the context.
  if (operands == expr.operands) return expr;
  if (expr.is(Kind::Element) && operands.size() == 1 && operands[0]->is(Kind::Address))
    return (*operands[0])[0];
  Expr &copy = madeExpressions.emplace_back(expr);
  copy.operands = std::move(operands);
  copy.span.exact = false;
  copy.accessor = nullptr;
  if (copy.is(Kind::Element))
    copy.isImplicit = copy.operands.size() == 1 && copy[0].type->isReference;
  return copy;
}

} // namespace pwadvise::analysis
