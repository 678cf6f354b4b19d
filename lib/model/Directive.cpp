#include "model/Directive.h"

#include "model/Program.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise {
namespace {

using Listing = std::pair<const Clause *, const Item *>;

Listing listingAmong(const Directive &directive, const Variable &variable,
                     llvm::function_ref<bool(const Clause &)> isWanted) {
  for (const Clause &clause : directive.clauses)
    for (const Item &item : clause.items)
      if (item.variable == &variable && isWanted(clause)) return {&clause, &item};
  return {};
}

/// Whether `text` lies between a `declare target` that lists nothing and its end.
bool isInDeviceBlock(const Program &program, Span text) {
  int depth = 0;
  for (const Directive &directive : program.directives)
    if (directive.span.file == text.file && directive.span.begin < text.begin &&
        !directive.isOpenAcc())
      depth += (directive.has(Leaf::Routine) && directive.clauses.empty()) -
               directive.has(Leaf::EndOfRoutines);
  return depth > 0;
}

/// The clause of a declarative directive that lists `name`.
const Clause *declarationOf(const Program &program, const std::string &name,
                            const Function *within = nullptr) {
  for (const Directive &directive : program.directives)
    if ((directive.has(Leaf::Routine) || directive.has(Leaf::Resident)) &&
        (!within || within->span.contains(directive.span)))
      for (const Clause &clause : directive.clauses)
        if (std::ranges::find(clause.items, name, &Item::name) != clause.items.end())
          return &clause;
  return nullptr;
}

} // namespace

bool isOnDevice(const Program &program, const Variable &variable) {
  if (!variable.isLocal() && isInDeviceBlock(program, variable.span)) return true;
  const Clause *clause = declarationOf(program, variable.identifier(), variable.function);
  return clause && clause->name != "link";
}

bool isKnownToDevice(const Program &program, const Variable &variable) {
  return isOnDevice(program, variable) ||
         declarationOf(program, variable.identifier(), variable.function);
}

bool isRoutine(const Program &program, const Function &function) {
  auto isMarked = [&](Span declared) {
    return isInDeviceBlock(program, declared) ||
           llvm::any_of(program.directives, [&](const Directive &directive) {
             if (!directive.has(Leaf::Routine) || !directive.isOpenAcc() || directive.find("") ||
                 directive.span.file != declared.file || directive.span.end > declared.begin)
               return false;
             Span between{declared.file, directive.span.end, declared.begin};
             return between.text().find_first_of(";}") == std::string_view::npos;
           });
  };
  return declarationOf(program, function.name) || llvm::any_of(function.declarations, isMarked);
}

bool Clause::has(std::string_view modifier) const {
  return llvm::is_contained(modifiers, modifier);
}

Operator Clause::reduces() const {
  using enum Operator;
  for (Operator op : {Add, Subtract, Multiply, BitAnd, BitOr, BitXor, And, Or, Min, Max})
    if (has(reductionName(op))) return op == Subtract ? Add : op;
  return None;
}

bool Directive::has(Leaf leaf) const { return llvm::is_contained(leaves, leaf); }

const Clause *Directive::find(std::string_view clause) const {
  auto found = std::ranges::find(clauses, clause, &Clause::name);
  return found == clauses.end() ? nullptr : &*found;
}

Listing Directive::listing(const Variable &variable,
                           std::initializer_list<std::string_view> names) const {
  return listingAmong(*this, variable,
                      [&](const Clause &clause) { return llvm::is_contained(names, clause.name); });
}

Listing Directive::mapping(const Variable &variable) const {
  return listingAmong(*this, variable,
                      [](const Clause &clause) { return clause.transfer.has_value(); });
}

bool Directive::isOnLoop() const {
  return leaves.back() >= Leaf::Distribute && leaves.back() <= Leaf::TaskLoop;
}

bool Directive::movesData() const {
  return offloads() || (leaves.front() >= Leaf::Data && leaves.front() <= Leaf::Update);
}

bool Directive::isDeferred() const {
  if (isOpenAcc()) return find("async");
  return has(Leaf::Task) || (movesData() && find("nowait"));
}

std::vector<const Stmt *> Directive::loops(size_t fewest) const {
  const Clause *collapse = find("collapse"), *tile = find("tile");
  size_t wanted = collapse && collapse->value ? collapse->value->value.value_or(1)
                  : tile                      ? llvm::count(tile->modifiers, ",") + 1
                                              : 1;
  std::vector<const Stmt *> found;
  for (const Stmt *loop = isOnLoop() ? statement : nullptr;
       loop && loop->isLoop() && found.size() < std::max(wanted, fewest);) {
    found.push_back(loop);
    std::vector<const Stmt *> inner = directlyNestedLoops(*loop);
    loop = inner.size() == 1 ? inner.front() : nullptr;
  }
  return found;
}

const Variable *steppedBy(const Stmt &loop) {
  return loop.step && loop.step->is(Expr::Kind::Assign) ? (*loop.step)[0].variable : nullptr;
}

std::string reductionName(Operator op) {
  return op == Operator::Min ? "min" : op == Operator::Max ? "max" : spellingOf(op);
}

} // namespace pwadvise
