#include "cuda/Statements.h"

#include "analysis/FormulaText.h"
#include "emit/Body.h"
#include "emit/Printer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::cuda {
namespace {

using emit::editedText;
using emit::Lines;
using emit::replace;
using emit::Surrounding;
using llvm::formatv;

/// Turns `x = x + y` into `x += y`, unless that has been done. `wrapper` goes around `x`.
void compound(const Expr &update, const std::string &wrapper, std::vector<Edit> &edits) {
  const Expr &place = update[0];
  const SourceFile &file = *place.span.file;
  const Span sign = {&file, place.span.end, place.span.end + 1};
  const bool isCompound = update.op != Operator::None || llvm::any_of(edits, [&](const Edit &edit) {
                            return edit.span.contains(sign);
                          });
  const std::string own = editedText(place.span, edits),
                    wrapped = wrapper.empty() ? own : wrapper + "(" + own + ")";
  if (isCompound) return replace(place.span, wrapped, edits);
  const Expr &value = withoutImplicitConversions(update[1]),
             &left = withoutImplicitConversions(value[0]);
  const Expr &term = value[left.is(Expr::Kind::Load) && sameExpr(left[0], place) ? 1 : 0];
  replace(update.span,
          formatv("{0} {1}= {2}", wrapped, spellingOf(value.op), editedText(term.span, edits)),
          edits);
}

bool goesToBins(const plan::Kernel &kernel, const Stmt &update) {
  const plan::Bins *bins = kernel.mapping ? binsIn(*kernel.mapping) : nullptr;
  return bins && llvm::any_of(bins->arrays, [&](const plan::Bins::Array &array) {
           return llvm::any_of(array.updates,
                               [&](const auto &each) { return each.statement == &update; });
         });
}

const Stmt *dividedLoopOf(const plan::Kernel &kernel) {
  if (!kernel.mapping) return nullptr;
  if (const auto *parts = std::get_if<plan::Parts>(&kernel.mapping->form)) return parts->inner.loop;
  const auto *product = std::get_if<plan::Product>(&kernel.mapping->form);
  return product ? product->inner.loop : nullptr;
}

/// Has the threads of a group share some loops, and leave the other writes to their leader.
class GroupWriter {
public:
  GroupWriter(const plan::Group &group, const Types &types, std::vector<Edit> &edits,
              std::vector<Surrounding> &all)
      : group(group), types(types), edits(edits), all(all) {}

  void write() {
    for (Surrounding &accumulators : all) {
      if (isInsideShared(*accumulators.statement) || accumulators.after.empty()) continue;
      for (std::string &store : accumulators.after) store.insert(0, ifLeader);
      if (group.synchronises) accumulators.after.insert(accumulators.after.begin(), sync);
      if (group.synchronises) accumulators.after.push_back(sync);
    }
    for (const plan::SharedLoop &shared : group.loops) share(shared);
    for (const Stmt *stmt : group.leaders) {
      const std::string text = ifLeader + editedText(stmt->span, edits);
      const bool mayTakeElse = !group.synchronises && stmt->parent->is(Stmt::Kind::If);
      replace(stmt->span, mayTakeElse ? "{ " + text + " }" : text, edits);
      synchronise(*stmt);
    }
    std::erase_if(all, [](const auto &each) { return each.before.empty() && each.after.empty(); });
    llvm::sort(all, [](const Surrounding &a, const Surrounding &b) {
      return a.statement->span.begin < b.statement->span.begin;
    });
    dropRepeatedSyncs();
  }

private:
  bool isInsideShared(const Stmt &stmt) const {
    return llvm::any_of(group.loops, [&](const plan::SharedLoop &each) {
      return each.loop->body->contains(&stmt);
    });
  }

  Surrounding &around(const Stmt &stmt) {
    auto known = std::ranges::find(all, &stmt, &Surrounding::statement);
    return known == all.end() ? all.emplace_back(&stmt) : *known;
  }

  void synchronise(const Stmt &stmt) {
    if (!group.synchronises) return;
    Surrounding &own = around(stmt);
    own.before.insert(own.before.begin(), sync);
    if (own.after.empty() || own.after.back() != sync) own.after.push_back(sync);
  }

  void dropRepeatedSyncs() {
    for (auto [first, second] : llvm::zip(all, llvm::drop_begin(all, !all.empty()))) {
      const std::vector<const Stmt *> &siblings = first.statement->parent->children;
      auto next = llvm::find(siblings, second.statement);
      if (next != siblings.end() && next != siblings.begin() && next[-1] == first.statement &&
          !first.after.empty() && first.after.back() == sync && !second.before.empty() &&
          second.before.front() == sync)
        second.before.erase(second.before.begin());
    }
  }

  void share(const plan::SharedLoop &shared) {
    const bool reachesBound =
        shared.test == Operator::LessEqual || shared.test == Operator::GreaterEqual;
    const std::string bound = editedText(shared.bound->span, edits),
                      counter = types.unqualified(*shared.counter->type, shared.counter->name);
    Lines arguments = {editedText(shared.first->span, edits), bound};
    if (reachesBound)
      arguments.back() = formatv("long({0}) {1} 1", bound, shared.step > 0 ? '+' : '-');
    // The header would have converted its first value.
    if (shared.first->is(Expr::Kind::Convert) && !shared.first->value &&
        !shared.counter->type->holds(*(*shared.first)[0].type))
      arguments.front() =
          formatv("({0})({1})", types.unqualified(*shared.counter->type), arguments.front());
    if (shared.step != 1) arguments.push_back(analysis::textOf(shared.step));
    replace(shared.loop->header,
            formatv("for ({0} : {1}.share({2}))", counter, OwnGroup, llvm::join(arguments, ", ")),
            edits);
    Surrounding &own = around(*shared.loop);
    for (const patterns::Scoped &total : shared.totals) {
      auto call = [&](const char *method) -> std::string {
        return formatv("{0}.{1}<{2}>({3});", OwnGroup, method, combinerOf(total.op),
                       total.variable->name);
      };
      own.before.push_back(call("split"));
      own.after.insert(own.after.begin(), call("join"));
    }
    synchronise(*shared.loop);
  }

  const plan::Group &group;
  const Types &types;
  std::vector<Edit> &edits;
  std::vector<Surrounding> &all;
  const std::string sync = formatv("{0}.sync();", OwnGroup),
                    ifLeader = formatv("if ({0}.leads()) ", OwnGroup);
};

} // namespace

std::string combinerOf(Operator op) {
  switch (op) {
  case Operator::Multiply: return "pw::Product";
  case Operator::Min: return "pw::Min";
  case Operator::Max: return "pw::Max";
  case Operator::And: return "pw::And";
  case Operator::Or: return "pw::Or";
  case Operator::BitAnd: return "pw::BitAnd";
  case Operator::BitOr: return "pw::BitOr";
  case Operator::BitXor: return "pw::BitXor";
  default: return "pw::Sum";
  }
}

void addCasts(const Stmt &code, const Types &types, std::vector<Edit> &edits) {
  if (code.function->span.file->isCxx) return;
  std::set<unsigned> done; // A macro may repeat its argument.
  forEachExpr(code, [&](const Expr &cast) {
    if (!cast.is(Expr::Kind::Convert) || !cast.isImplicit) return;
    const Expr &value = cast[0];
    const Span &span = value.span;
    const bool isFromVoid = cast.type->isPointer() && value.type->isPointer() &&
                            value.type->element->identity == "void" &&
                            cast.type->element->identity != "void",
               isToEnum = cast.type->isEnum && !types.isEnumerator(value) &&
                          value.type->identity != cast.type->identity;
    auto isInTheWay = [&](const Edit &edit) {
      return edit.span.overlaps(span) && !span.contains(edit.span);
    };
    if (!(isFromVoid || isToEnum) || !span.exact || llvm::any_of(edits, isInTheWay) ||
        !done.insert(span.begin).second)
      return;
    edits.push_back(
        {emit::pointAt(*span.file, span.begin), "(" + types.unqualified(*cast.type) + ")("});
    edits.push_back({emit::pointAt(*span.file, span.end), ")"});
  });
}

void makeAtomic(const Stmt &update, std::vector<Edit> &edits) {
  compound(*update.expr, "pw::atomic", edits);
}

Statements statementsOf(const plan::Kernel &kernel, const emit::ShapeText &shape,
                        const Types &types) {
  Statements made{shape.edits};
  std::vector<Edit> &edits = made.edits;
  llvm::append_range(edits, emit::failureEditsFor(kernel));
  llvm::append_range(edits, kernel.replacements);
  addCasts(kernel.loop(), types, edits);
  std::vector<Surrounding> all =
      emit::useAccumulators(kernel.accumulators, edits, [&](const plan::Accumulator &each) {
        return types.unqualified(declaredTypeOf(*each.places.front()), each.variable->name);
      });
  for (const Stmt *update : kernel.atomicUpdates)
    if (kernel.loop().contains(update))
      compound(*update->expr, goesToBins(kernel, *update) ? "" : "pw::atomic", edits);
  if (kernel.group) GroupWriter(*kernel.group, types, edits, all).write();

  auto divided = std::ranges::find(all, dividedLoopOf(kernel), &Surrounding::statement);
  if (divided != all.end()) {
    made.aroundInner = *divided;
    all.erase(divided);
  }
  edits = emit::surrounded(edits, all);
  return made;
}

} // namespace pwadvise::cuda
