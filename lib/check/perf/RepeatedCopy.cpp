// perf-repeated-copy: each iteration of a loop copies data that could stay on the device.

#include "analysis/FactSources.h"
#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// Whether the data can simply be mapped around the loop as it is inside.
bool canBeHoisted(const Subject &subject, const Repeat &repeat) {
  const Section &section = *repeat.section;
  const Stmt &loop = *repeat.loop->stmt, &inner = *section.construct->directive->statement;
  if (repeat.stay->isExchanged || inner.function != loop.function) return false;
  if (section.item ? !meansTheSame(subject.context, *section.item, inner, loop) ||
                         (section.item->place->type->isPointer() && section.item->variable &&
                          sets(loop, *section.item->variable))
                   : !section.name->variable ||
                         !subject.context.usage.isNameable(*section.name->variable, loop))
    return false;
  // What only some iterations map, such as an optional array, need not exist.
  if (!subject.context.solver.implies(repeat.loop->domain(), section.construct->reached))
    return false;
  // Without the copies, each kernel sees all that earlier ones wrote, wherever they wrote it.
  Sizes sizes(subject.context, subject.execution.nest);
  for (const Construct &construct : subject.execution.constructs)
    for (const Section &other : construct.sections) {
      if (other.base != section.base || !repeat.loop->contains(construct.around)) continue;
      const bool isWritten =
          llvm::any_of(subject.execution.accessesOf(construct), [&](const Access &access) {
            return access.isWrite && access.base == section.base;
          });
      if (!sizes.areSame(other.box, section.box) || (isWritten && !other.transfer.copiesOut) ||
          !(construct.device || construct.has(Leaf::Data)) || construct.directive->isDeferred() ||
          !construct.condition.isTrue() || other.transfer.isAlways ||
          construct.directive->find("device"))
        return false;
    }
  return true;
}

/// Whether the loop may be left by an exception, change the device, or do more under other flags.
bool mayUpsetRegion(const Context &context, const Stmt &loop) {
  const bool catches = llvm::any_of(context.program.functions, [&](const Function &function) {
    return context.usage.hasOpaqueBlock(function);
  });
  bool may = Stretch{&loop, &loop}.hasJumpOut() || !loop.directives.empty();
  for (const Stmt *code : codeRunBy(loop)) {
    forEachExpr(*code, [&](const Expr &expr) {
      const llvm::StringRef name = expr.callee ? expr.callee->name : llvm::StringRef();
      may |= name == "omp_set_default_device" || name.starts_with("acc_set_") ||
             (catches && (expr.is(Expr::Kind::Opaque) ||
                          (expr.callee && !expr.callee->isC && !expr.callee->body)));
    });
    may |= code->span.file && !code->span.file->isSystem &&
           llvm::any_of(code->span.file->inactiveCode, [&](const InactiveCode &each) {
             return !each.isComment && code->span.contains(each.span);
           });
  }
  return may;
}

/// The test of whether a counted loop runs at all, which is empty if it is sure to.
std::optional<std::string> firstTestOf(const Loop &loop) {
  const Stmt &stmt = *loop.stmt;
  if (stmt.form == Stmt::LoopForm::Do || !stmt.expr) return "";
  if (!isPure(*stmt.expr) || !stmt.expr->span.exact) return std::nullopt;
  if (!stmt.init) return spellingOf(*stmt.expr);
  const auto [counter, first] = definitionIn(withoutBraces(*stmt.init));
  if (!counter || !isPure(*first)) return std::nullopt;
  std::map<const Expr *, std::string> names;
  bool isConstant = first->value.has_value();
  forEachExpr(*stmt.expr, [&](const Expr &part) {
    if (part.variable == counter) names[&part] = operandSpellingOf(*first);
    isConstant &= !part.variable || part.variable == counter;
  });
  return isConstant ? "" : bareExpansionOf(*stmt.expr, names);
}

} // namespace

void checkRepeatedCopies(const Subject &subject, const Traffic &traffic) {
  std::vector<const Loop *> loops;
  for (const Repeat &repeat : traffic.repeats)
    if (!repeat.stay->used.empty() && !llvm::is_contained(loops, repeat.loop))
      loops.push_back(repeat.loop);
  for (const Loop *loop : loops) {
    std::vector<const Repeat *> repeats;
    for (const Repeat &repeat : traffic.repeats)
      if (repeat.loop == loop && !repeat.stay->used.empty() &&
          llvm::none_of(repeats, [&](const Repeat *known) {
            return known->section->base == repeat.section->base;
          }))
        repeats.push_back(&repeat);

    const Directive &model = *repeats.front()->section->construct->directive;
    const Directive region{.dialect = model.dialect, .leaves = {Leaf::Data}};
    emit::Directive words = {model.isOpenAcc() ? "acc data" : "omp target data"};
    std::vector<std::string> names;
    std::vector<Note> notes;
    for (const Repeat *repeat : repeats) {
      const Section &section = *repeat->section;
      names.push_back(nameOf(section));
      notes.push_back({placeOf(section), nameOf(section) + " is copied here"});
      const bool isWritten =
          llvm::any_of(subject.execution.nest.accesses, [&](const Access &access) {
            return access.isWrite && access.base == section.base && loop->contains(access.loop);
          });
      if (canBeHoisted(subject, *repeat))
        words.push_back(
            clauseFor(region, {true, isWritten},
                      section.item ? section.item->span.text() : section.name->variable->name));
    }
    Diagnostic &defect =
        subject.report("perf-repeated-copy", /*isCertain=*/false, loop->stmt->keyword,
                       "each iteration copies " + llvm::join(names, ", ") +
                           ", which the host does not touch in this loop");
    defect.notes = notes;
    const std::optional<std::string> test = firstTestOf(*loop);
    if (words.size() == 1 || !test || mayUpsetRegion(subject.context, *loop->stmt)) continue;
    if (!test->empty()) words.push_back("if(" + *test + ")");
    Mending()
        .precede(*loop->stmt, words)
        .offer(defect, "keep the data on the device around the loop");
  }
}

} // namespace pwadvise::check
