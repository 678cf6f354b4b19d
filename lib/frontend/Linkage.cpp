#include "frontend/Linkage.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::frontend {
namespace {

using Kind = Definition::Kind;

bool canMerge(const Definition &a, const Definition &b) {
  if (a.type != b.type || a.kind == Kind::Weak || b.kind == Kind::Weak) return false;
  if (a.kind == Kind::Tentative || b.kind == Kind::Tentative) return true;
  return a.kind == Kind::Repeated && b.kind == Kind::Repeated && a.form == b.form &&
         a.place.file == b.place.file && a.place.begin == b.place.begin;
}

Function standInFor(const Function &rival) {
  return {.name = rival.name,
          .isC = rival.isC,
          .isExternal = true,
          .isAmbiguous = true,
          .hasIndirectCallers = true};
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

std::string identifierOf(const Function &function) { return function.name; }
std::string identifierOf(const Variable &variable) { return variable.identifier(); }

} // namespace

void Linkage::beginUnit(bool mayBeRepeated) {
  unitStarts.push_back(program.expressions.size());
  mayRepeat = mayBeRepeated;
}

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
    if (!claim->definition || definition->kind != Kind::Tentative) claim->definition = definition;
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
/// alone: what several units repeat is lowered once for all.
template <class Entity>
void Linkage::separateRivals(const Claims<Entity> &all, const Entity *Expr::*use,
                             std::deque<Entity> &storage, const std::set<std::string> &unread) {
  std::map<const Entity *, std::pair<const std::vector<Claim<Entity>> *, const Claim<Entity> *>>
      contested;
  for (const auto &[usr, claims] : all)
    for (const Claim<Entity> &claim : claims)
      if (claim.definition &&
          (claims.size() > 1 || claim.definition->kind == Kind::Weak ||
           (claim.definition->place.file && !claim.definition->place.file->isIncluded &&
            unread.contains(identifierOf(*claim.entity)))))
        contested[claim.entity] = {&claims, &claim};
  if (contested.empty()) return;

  std::vector<Span> merged;
  for (const auto &[usr, claims] : functions)
    for (const Claim<Function> &claim : claims)
      if (claim.units.size() > 1) merged.push_back(claim.entity->span);
  auto isInMerged = [&](Span use) {
    return llvm::any_of(merged, [&](Span function) { return function.contains(use); });
  };

  std::map<const std::vector<Claim<Entity>> *, Entity *> standIns;
  for (auto [number, expr] : llvm::enumerate(program.expressions)) {
    auto found = contested.find(expr.*use);
    if (found == contested.end()) continue;
    auto [claims, claim] = found->second;
    const size_t unit = llvm::upper_bound(unitStarts, number) - unitStarts.begin();
    if (claim->units.contains(unit) && claim->definition->kind != Kind::Weak && expr.span.file &&
        !expr.span.file->isIncluded && !(expr.span.file->isCompiledAgain && isInMerged(expr.span)))
      continue;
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

void Linkage::finish(const std::set<std::string> &unread) {
  separateRivals(functions, &Expr::callee, program.functions, unread);
  separateRivals(variables, &Expr::variable, program.variables, unread);
  markTwins();
  if (llvm::count_if(program.functions, std::mem_fn(&Function::isMain)) < 2) return;
  // The value may be that of another program's variable.
  for (auto &[usr, claims] : variables)
    for (Claim<Variable> &claim : claims) claim.entity->isExposed |= claim.isMerged;
}

} // namespace pwadvise::frontend
