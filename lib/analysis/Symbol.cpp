#include "analysis/Symbol.h"

#include "llvm/ADT/Hashing.h"

namespace pwadvise::analysis {
namespace {

Integer valueCountOf(const Type &type) {
  Integer count(1);
  for (uint64_t byte = 0; byte < type.bytes; ++byte) count *= 256;
  return type.is(Type::Kind::Bool) ? Integer(2) : count;
}

} // namespace

Formula Symbol::bounds() const {
  return (least ? lessEqual(*least, *this) : 1) && (most ? lessEqual(*this, *most) : 1);
}

bool isCompileTime(const Formula &formula) { return !formula.mentions(std::not_fn(isConstant)); }

Formula today(const Formula &formula) {
  if (!formula.mentions(isConstant)) return formula;
  return formula.substitute([](const Symbol &symbol) -> std::optional<Formula> {
    return isConstant(symbol) ? symbol.expr->value : std::nullopt;
  });
}

const Type &longType() {
  static const Type type{.kind = Type::Kind::Integer,
                         .spelling = "long",
                         .identity = "long",
                         .bytes = 8,
                         .isSigned = true};
  return type;
}

Integer leastOf(const Type &type) { return type.isSigned ? -valueCountOf(type) / 2 : Integer(0); }

Integer mostOf(const Type &type) { return leastOf(type) + valueCountOf(type) - 1; }

Symbol &Symbols::fresh(Symbol::Kind kind, const Type *type, unsigned depth) {
  Symbol &symbol = all.emplace_back(
      Symbol{.kind = kind, .id = static_cast<unsigned>(all.size()), .type = type, .depth = depth});
  // The limits of wider types would only clutter sections and guards.
  if (type && type->isIntegral() && kind != Symbol::Kind::Index) {
    if (!type->isSigned || type->bytes < 4) symbol.least = leastOf(*type);
    if (type->bytes < 4) symbol.most = mostOf(*type);
  }
  if (type && type->isPointer()) symbol.least = 0, symbol.most = 1;
  return symbol;
}

const Symbol &Symbols::entry(const Variable &variable) {
  const Symbol *&known = ofVariables[&variable];
  if (known) return *known;
  Symbol &symbol = fresh(Symbol::Kind::Entry, variable.type, 0);
  symbol.variable = &variable;
  return *(known = &symbol);
}

const Symbol &Symbols::introduce(std::string name, const Type &type) {
  Symbol &symbol = fresh(Symbol::Kind::Entry, &type, 0);
  symbol.name = std::move(name);
  return symbol;
}

const Symbol &Symbols::room(const Variable &pointer) {
  const Symbol *&known = rooms[&pointer];
  if (!known) known = &fresh(Symbol::Kind::Entry, nullptr, 0);
  return *known;
}

const Symbol &Symbols::named(const Expr &expr) {
  if (const Variable *variable = loadedVariable(expr)) return entry(*variable);
  llvm::hash_code hash = 0;
  forEachExpr(expr, [&](const Expr &part) {
    hash = llvm::hash_combine(hash, part.kind, part.variable, part.field, part.value.value_or(0));
  });
  for (auto [at, end] = ofExpressions.equal_range(hash); at != end; ++at)
    if (sameExpr(*at->second->expr, expr)) return *at->second;
  Symbol &symbol = fresh(expr.value ? Symbol::Kind::Constant : Symbol::Kind::Entry, expr.type, 0);
  symbol.expr = &expr;
  if (isComparison(expr.op)) symbol.least = 0, symbol.most = 1;
  ofExpressions.emplace(hash, &symbol);
  return symbol;
}

Formula Symbols::twin(const Formula &formula, unsigned depth) {
  return formula.substitute([&](const Symbol &symbol) -> std::optional<Formula> {
    if (!isInner(symbol) || symbol.depth < depth) return std::nullopt;
    const Symbol *&other = twins[&symbol];
    if (!other) {
      Symbol &copy = all.emplace_back(symbol);
      copy.id = all.size() - 1;
      copy.isTwin = true;
      other = &copy;
    }
    return *other;
  });
}

} // namespace pwadvise::analysis
