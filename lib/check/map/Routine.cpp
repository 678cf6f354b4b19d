// map-routine: a kernel calls a function, or a callee names a global, that the device does not
// have.

#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

bool isInOneUnit(const Function &callee, const Directive &directive) {
  return callee.body && (callee.span.file == directive.span.file || !callee.span.file->isInput);
}

void checkCall(const Subject &subject, const Directive &kernel, const Expr &call) {
  const Function &callee = *call.callee;
  if (callee.library || isRoutine(subject.context.program, callee)) return;
  // OpenMP compiles what it can see for the device by itself, and OpenACC what C++ inlines.
  const bool isNear = isInOneUnit(callee, kernel);
  const bool isInlined = callee.isLambda || callee.isInstantiation || !callee.memberOf.empty();
  if (isNear && (!kernel.isOpenAcc() || isInlined)) return;

  const std::string marker = kernel.isOpenAcc() ? "acc routine seq" : "omp declare target";
  Diagnostic &defect =
      subject.report("map-routine", callee.body && !isNear, call.span,
                     quote(callee.name) + " is called on the device, but has no " +
                         (kernel.isOpenAcc() ? "'routine'" : "'declare target'") + " directive");
  if (callee.span.file) defect.notes.push_back({callee.signature.start, "it is defined here"});
  if (isNear) defect.notes.push_back({{}, "only some compilers make up for that"});
  bool holdsDirectives = false;
  if (callee.body)
    forEachStmt(*callee.body,
                [&](const Stmt &stmt) { holdsDirectives |= !stmt.directives.empty(); });
  if (!callee.body || holdsDirectives || isInlined) return;

  Mending mending;
  for (Span declaration : callee.declarations) {
    const bool isDefinition = declaration.contains(callee.span);
    if (!isDefinition && !kernel.isOpenAcc()) continue;
    const emit::Layout layout(declaration, declaration);
    if (!declaration.exact) mending.fail();
    const Edit before = layout.insert({marker}),
               after = layout.linesAfter({"#pragma omp end declare target"});
    mending.replace(before.span, before.text);
    if (!kernel.isOpenAcc()) mending.replace(after.span, after.text);
  }
  mending.offer(defect, "add " + quote(marker));
}

void checkGlobal(const Subject &subject, const Expr &name, const Function &user) {
  const Variable &variable = *name.variable;
  if (variable.isLocal() || variable.function || variable.type->isConst ||
      variable.name == "errno" || !variable.span.file || variable.span.file->isSystem ||
      isKnownToDevice(subject.context.program, variable))
    return;
  subject
      .report("map-routine", /*isCertain=*/true, name.span,
              quote(variable.name) + " is used on the device by " + quote(user.name) +
                  ", but no directive declares it there")
      .notes = {
      {variable.span, "declare it for the device and update it, or pass it as an argument"}};
}

} // namespace

void checkRoutines(const Subject &subject, const Construct &construct) {
  if (!construct.device) return;
  const Directive &kernel = *construct.directive;
  std::vector<const Stmt *> codes = {kernel.statement};
  for (size_t next = 0; next < codes.size(); ++next)
    forEachExpr(*codes[next], [&](const Expr &expr) {
      const Function &user = *codes[next]->function;
      if (next > 0 && !user.isLambda && expr.is(Expr::Kind::Variable))
        checkGlobal(subject, expr, user);
      if (!expr.callee) return;
      checkCall(subject, kernel, expr);
      if (expr.callee->body && !llvm::is_contained(codes, expr.callee->body))
        codes.push_back(expr.callee->body);
    });
}

} // namespace pwadvise::check
