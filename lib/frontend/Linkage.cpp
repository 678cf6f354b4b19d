#include "frontend/Linkage.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::frontend {
namespace {

using Kind = Definition::Kind;

bool canMerge(const Definition &a, const Definition &b) {
  if (a.form != b.form) return false;
  if (a.kind == Kind::Tentative || b.kind == Kind::Tentative) return true;
  return a.kind == Kind::Repeated && b.kind == Kind::Repeated && a.place.file == b.place.file &&
         a.place.begin == b.place.begin;
}

Function standInFor(const Function &rival) {
  return {.name = rival.name, .isC = rival.isC, .isExternal = true, .hasIndirectCallers = true};
}

Variable standInFor(const Variable &rival) {
  return {.name = rival.name,
          .type = rival.type,
          .span = rival.span,
          .visibility = rival.visibility,
          .storage = rival.storage,
          .isExternal = true,
          .isDefined = false,
          .isExposed = true};
}

bool &hasUnseenUses(Function &function) { return function.hasIndirectCallers; }
bool &hasUnseenUses(Variable &variable) { return variable.isExposed; }

} // namespace

template <class Entity>
std::pair<Entity *, bool> Linkage::resolve(std::vector<Claim<Entity>> &claims,
                                           const std::optional<Definition> &definition,
                                           std::deque<Entity> &storage) {
  auto claim = llvm::find_if(claims, [&](const Claim<Entity> &each) {
    return !definition || !each.definition || canMerge(*each.definition, *definition);
  });
  const bool isNew = claim == claims.end();
  if (isNew) claim = claims.insert(claim, {&storage.emplace_back()});
  if (definition) {
    claim->isMerged |= claim->definition && claim->definition->kind != definition->kind;
    if (!claim->definition || definition->kind == Kind::Only) claim->definition = definition;
    claim->units.insert(unitStarts.size());
  }
  return {claim->entity, isNew};
}

std::pair<Function *, bool> Linkage::function(const std::string &usr,
                                              const std::optional<Definition> &definition) {
  return resolve(functions[usr], definition, program.functions);
}

std::pair<Variable *, bool> Linkage::variable(const std::string &usr,
                                              const std::optional<Definition> &definition) {
  return resolve(variables[usr], definition, program.variables);
}

std::pair<Field *, bool> Linkage::field(const std::string &usr) {
  auto [known, isNew] = fields.try_emplace(usr);
  if (isNew) known->second = &program.fields.emplace_back();
  return {known->second, isNew};
}

/// A use keeps its meaning only in a unit that has the definition, and in code that is that unit's
/// alone: a header's inline function is lowered once for all.
template <class Entity>
void Linkage::separateRivals(const Claims<Entity> &all, const Entity *Expr::*use,
                             std::deque<Entity> &storage) {
  std::map<const Entity *, std::pair<const std::vector<Claim<Entity>> *, const Claim<Entity> *>>
      contested;
  for (const auto &[usr, claims] : all)
    for (const Claim<Entity> &claim : claims)
      if (claims.size() > 1) contested[claim.entity] = {&claims, &claim};
  if (contested.empty()) return;

  std::map<const std::vector<Claim<Entity>> *, Entity *> standIns;
  for (auto [number, expr] : llvm::enumerate(program.expressions)) {
    auto found = contested.find(expr.*use);
    if (found == contested.end()) continue;
    auto [claims, claim] = found->second;
    const size_t unit = llvm::upper_bound(unitStarts, number) - unitStarts.begin();
    if (claim->units.contains(unit) && expr.span.file && !expr.span.file->isIncluded) continue;
    Entity *&standIn = standIns[claims];
    if (!standIn) standIn = &storage.emplace_back(standInFor(*claim->entity));
    expr.*use = standIn;
  }
  for (auto [claims, claim] : llvm::make_second_range(contested))
    hasUnseenUses(*claim->entity) |=
        standIns.contains(claims) || hasUnseenUses(*claims->front().entity);
}

void Linkage::markTwins() {
  std::map<std::pair<const SourceFile *, unsigned>, Function *> first;
  for (Function &function : program.functions) {
    if (!function.body || function.isInstantiation || !function.span.exact) continue;
    auto [known, isNew] = first.try_emplace({function.span.file, function.span.begin}, &function);
    if (!isNew) function.hasTwins = known->second->hasTwins = true;
  }
}

void Linkage::finish() {
  separateRivals(functions, &Expr::callee, program.functions);
  separateRivals(variables, &Expr::variable, program.variables);
  markTwins();
  if (llvm::count_if(program.functions, std::mem_fn(&Function::isMain)) < 2) return;
  // The value may be that of another program's variable.
  for (auto &[usr, claims] : variables)
    for (Claim<Variable> &claim : claims) claim.entity->isExposed |= claim.isMerged;
}

} // namespace pwadvise::frontend
