#include "restructure/Change.h"

#include "analysis/FormulaText.h"
#include "emit/Support.h"
#include "plan/Directives.h"
#include "plan/Source.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::restructure {
namespace {

using namespace analysis;

/// Whether the nest is described in full, and its text can be taken apart.
bool isOpenToChange(const Subject &subject) {
  const Nest &nest = subject.nest();
  const Stmt &loop = subject.loop();
  if (nest.loops.empty() || !nest.obstacles.empty() || !nest.failures.empty() ||
      !subject.isMovable(nest.root()) || plan::checkText(nest, subject.options.target) ||
      plan::sharesItsText(subject.context.program, *loop.function) || subject.file().isIncluded ||
      subject.context.barred.contains(&loop))
    return false;
  auto isInLoop = [&](const PreprocessorLine &line) { return line.span.overlaps(loop.span); };
  auto isStatic = [&](const Variable *own) {
    return !own->isLocal() && loop.contains(own->declaration);
  };
  auto isAnywhere = [](const Access &access) { return access.base.isUnknown(); };
  return llvm::none_of(subject.file().preprocessorLines, isInLoop) &&
         llvm::none_of(nest.declared, isStatic) && llvm::none_of(nest.accesses, isAnywhere) &&
         (!subject.options.weighsCost || !plan::checkSize(subject.context, nest));
}

std::optional<Guard> guardOf(const Subject &subject, const Change &change) {
  patterns::Verdict whole{.loop = &subject.loop(),
                          .nest = describe(subject.context, subject.loop()),
                          .parallelism = {.requirements = change.requirements}};
  if (patterns::completeGuard(subject.context, whole, subject.options.patterns) ||
      !whole.survey.isEmpty())
    return std::nullopt;
  Guard &guard = whole.guard;
  for (Guard::Pair &pair : guard.disjoint) {
    // As it stands, the loop runs in parallel on one array passed twice. That is worth more.
    if (pair.mayBeSame && !subject.verdict.obstacle) return std::nullopt;
    pair.mayBeSame = false;
  }
  guard.condition = whole.asserted && guard.condition;
  return guard;
}

Replacement written(const Subject &subject, const Change &change, const Guard &guard) {
  const Stmt &loop = subject.loop();
  emit::Layout layout(loop);
  emit::Printer out(layout);
  bool isEnclosed = !guard.isTrue() || !loop.parent->hasBraces || !change.buffers.empty();
  if (!guard.isTrue())
    out.openTest(testsOf(guard));
  else if (isEnclosed)
    out.open("");
  out.line("/* pwadvise: " + change.purpose + " */");
  for (const auto &[element, name, length] : change.buffers) {
    out.line(llvm::formatv("{0} *{1} = ({0} *)__builtin_malloc({2} * sizeof({0}));", element, name,
                           operandTextOf(length)));
    out.line("if (!" + name + ") __builtin_abort();");
  }
  change.print(out);
  for (const Change::Buffer &buffer : change.buffers)
    out.line("__builtin_free(" + buffer.name + ");");
  if (!guard.isTrue()) {
    out.otherwise();
    out.line(std::string(plan::FallbackMarker));
    out.line(layout.shifted(std::string(loop.span.text()), 1));
  }
  if (isEnclosed) out.close();
  return {change, &loop, out.text, out.copies,
          guard.disjoint.empty() ? std::nullopt : emit::defineDisjoint(loop)};
}

} // namespace

bool Subject::isMovable(const Loop &loop) const {
  if (!loop.counter || loop.mayStopEarly || loop.range.mentions(isVarying) ||
      plan::checkHeader(loop, options.target) || !plan::canEditBody(*loop.stmt) ||
      !loop.stmt->assumptions.empty())
    return false;
  // The nest's description has the first value as it is on entry, and does not follow it further.
  const Expr &start = *withoutBraces(*loop.stmt->init).expr;
  return isSteady(start, loop) && !anyExpr(start, [&](const Expr &part) {
           return loadedVariable(part) && loadedVariable(part) == loop.counter->variable;
         });
}

bool Subject::isSteady(const Expr &expr, const Loop &loop) const {
  auto isKept = [&](const Variable &variable) {
    for (const Loop *own = &loop; own; own = own->parent)
      if (own->counter->variable == &variable) return true;
    return context.usage.isNeverChanged(variable) ||
           (!context.usage.escapes(variable) &&
            llvm::none_of(nest().accesses, [&](const Access &access) {
              return access.isWrite && access.base.object == &variable;
            }));
  };
  return !anyExpr(expr, [&](const Expr &part) {
    const Variable *variable = loadedVariable(part);
    return part.is(Expr::Kind::Call)
               ? part.callee->body != nullptr
               : part.is(Expr::Kind::Load) && (!variable || !isKept(*variable));
  });
}

patterns::Chain Subject::perfectChain() const {
  patterns::Chain chain = {&nest().root()};
  while (const Loop *inner = nest().find(withoutBraces(*chain.back()->stmt->body))) {
    const Stmt &body = *chain.back()->stmt->body;
    if (!isMovable(*inner) || body.declaresMore ||
        (&body != inner->stmt && inner->stmt->parent != &body))
      break;
    chain.push_back(inner);
  }
  return chain;
}

bool Subject::isLong(const Loop &loop) const {
  return !isShorterThan(context, nest(), loop, patterns::FewIterations);
}

std::optional<patterns::Parallelism> Subject::asForall(const Loop &loop,
                                                       patterns::AccessTest isIncluded) const {
  OrObstacle<patterns::Parallelism> own =
      patterns::parallelismOf(context, nest(), loop, options.patterns, isIncluded);
  return own && own->isForall() ? std::optional(*own) : std::nullopt;
}

std::optional<Replacement> replacementFor(const Subject &subject) {
  subject.context.solver.renewBudget();
  if (!isOpenToChange(subject)) return std::nullopt;
  for (auto propose : {expansionOf, interchangeOf, fissionOf, joiningOf}) {
    subject.context.solver.renewBudget();
    if (std::optional<Change> change = propose(subject))
      if (std::optional<Guard> guard = guardOf(subject, *change))
        return written(subject, *change, *guard);
  }
  return std::nullopt;
}

std::string nameOf(const Type &type, const SourceFile &file) {
  return file.isCxx ? type.identity : type.spelling;
}

} // namespace pwadvise::restructure
