// race-private: something is private that holds results, or that iterations pass to each other.

#include "check/Copies.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

void reportPointer(const Subject &subject, const Construct &construct, const Copy &copy,
                   const Access &read) {
  Diagnostic &defect =
      subject.report("race-private", /*isCertain=*/true, copy.item->span,
                     nameOf(copy) + " is private, so it points nowhere; "
                                    "it is the pointer that is copied, not the array");
  addNotes(defect.notes, read);
  const Directive &directive = *construct.directive;
  Mending mending;
  if (directive.find("default") && !directive.isOpenAcc() && (construct.threads || construct.teams))
    mending.move(directive, *copy.clause, *copy.item, "shared(" + copy.item->name + ")");
  else
    mending.remove(*copy.clause, *copy.item);
  mending.offer(defect, "share it");
}

void reportLostResults(const Subject &subject, const Construct &construct, const Copy &copy,
                       const Accesses &accesses, const Expr &read) {
  const Directive &directive = *construct.directive;
  const Access &write = **llvm::find_if(accesses, [](const Access *each) { return each->isWrite; });
  const std::optional<Operator> op = soleUpdateAmong(subject.execution, accesses);
  // Scratch space is written and then read; results are only written, or only updated.
  const bool isCertain =
      op || llvm::all_of(accesses, [](const Access *each) { return each->isWrite; });
  Diagnostic &defect =
      subject.report("race-private", isCertain, copy.item->span,
                     nameOf(copy) + " is private, so what is written to it is lost");
  addNotes(defect.notes, write);
  defect.notes.push_back({read.span, "it is used here afterwards"});
  if (construct.loops.empty()) return;

  std::optional<patterns::Parallelism> needed =
      Advice(subject.context, *construct.loops.front()->stmt).on(*write.place);
  const patterns::Scoped *scoped = needed ? needed->find(*copy.variable) : nullptr;
  if (scoped && scoped->sharing == patterns::Scoped::Sharing::Reduction &&
      directive.leaves.back() != Leaf::Distribute) {
    const std::string clause =
        "reduction(" + reductionName(scoped->op) + ": " + copy.item->name + ")";
    Mending()
        .move(directive, *copy.clause, *copy.item, clause)
        .offer(defect, "make it " + quote(clause));
  } else if (needed && !scoped && needed->isForall()) {
    Mending mending;
    if (directive.find("default") && !directive.isOpenAcc())
      mending.move(directive, *copy.clause, *copy.item, "shared(" + copy.item->name + ")");
    else
      mending.remove(*copy.clause, *copy.item);
    mending.offer(defect, "share it");
  }
}

/// `previous = a[i]`, where the next iteration reads `previous`.
void checkCarried(const Subject &subject, const Construct &construct, const Copy &copy,
                  const Accesses &accesses) {
  if (!copy.original.isScalarVariable() || !isAssertedParallel(construct) ||
      accesses.front()->isWrite || accesses.front()->loop != construct.loops.back() ||
      !writes(accesses) || accesses.front()->domain.mentions(isVarying) ||
      soleUpdateAmong(subject.execution, accesses) ||
      llvm::any_of(accesses, [](const Access *each) { return each->isEnd || each->call; }))
    return;
  Diagnostic &defect = subject.report(
      "race-private", /*isCertain=*/false, copy.item->span,
      nameOf(copy) +
          " passes a value from one iteration to the next, but each thread starts afresh");
  addNotes(defect.notes, *accesses.front());
  addNotes(defect.notes,
           **llvm::find_if(accesses, [](const Access *each) { return each->isWrite; }));
}

/// A clause governs the text of its construct, and not a function or a lambda from outside that.
void checkCallees(const Subject &subject, const Construct &construct, const Copy &copy) {
  const Stmt &text = *construct.directive->statement;
  if (!copy.variable || (copy.kind != Copy::Kind::Reduction &&
                         !writes(accessesTo(subject.execution, construct, copy))))
    return;
  for (const Access &access : subject.execution.accessesOf(construct)) {
    if (!access.call || access.place->variable != copy.variable ||
        text.span.contains(access.place->span) || access.place->isCopy)
      continue;
    Diagnostic &defect = subject.report("race-private", /*isCertain=*/false, copy.item->span,
                                        "code that is called from here uses the original " +
                                            nameOf(copy) + ", not this copy");
    addNotes(defect.notes, access);
    return;
  }
}

/// `#pragma omp task` over `a = f(x);` sets the task's own `a`.
void checkTaskResult(const Subject &subject, const Construct &construct, const Copy &copy) {
  const Accesses accesses = accessesTo(subject.execution, construct, copy);
  const Directive &directive = *construct.directive;
  if (!copy.variable || accesses.empty() ||
      llvm::any_of(accesses, [](const Access *each) { return !each->isWrite || each->isEnd; }))
    return;
  const Expr *read = laterReadOf(subject.context, *copy.variable, *directive.statement);
  if (!read) return;
  Diagnostic &defect =
      subject.report("race-private", /*isCertain=*/true, directive.words,
                     "this task has its own " + nameOf(copy) + ", so what it writes there is lost");
  addNotes(defect.notes, *accesses.front());
  defect.notes.push_back({read->span, "it is used here afterwards"});
  defect.notes.push_back({{}, "list it in 'shared', and wait for the task before that"});
}

} // namespace

void checkPrivate(const Subject &subject, const Construct &construct) {
  for (const Copy &copy : construct.copies) {
    if (copy.clause) checkCallees(subject, construct, copy);
    if (!copy.clause && construct.has(Leaf::Task)) checkTaskResult(subject, construct, copy);
    if ((copy.kind != Copy::Kind::Private && copy.kind != Copy::Kind::FirstPrivate) ||
        !copy.clause || !copy.variable)
      continue;
    const Accesses accesses = accessesTo(subject.execution, construct, copy);
    if (accesses.empty()) continue;
    const bool isPointer = copy.name->type->isPointer() && copy.item->ranges.empty();
    if (isPointer && copy.kind == Copy::Kind::Private && !writes(accesses)) {
      reportPointer(subject, construct, copy, *accesses.front());
      continue;
    }
    const bool holdsResults =
        writes(accesses) && !isAlso(construct, copy, Copy::Kind::LastPrivate) &&
        copy.original.object &&
        (!copy.name->type->isScalar() || soleUpdateAmong(subject.execution, accesses));
    if (const Expr *read = holdsResults ? laterReadOf(subject.context, *copy.variable,
                                                      *construct.directive->statement)
                                        : nullptr)
      reportLostResults(subject, construct, copy, accesses, *read);
    else if (copy.kind == Copy::Kind::FirstPrivate)
      checkCarried(subject, construct, copy, accesses);
  }
}

} // namespace pwadvise::check
