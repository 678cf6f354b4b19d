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

/// Whether `name`, in the body of a callee, is a global that the device does not have.
bool isMissingGlobal(const Program &program, const Expr &name, const Stmt &body) {
  if (!name.is(Expr::Kind::Variable) || body.function->isLambda) return false;
  const Variable &variable = *name.variable;
  return !variable.isLocal() && !variable.function && !variable.type->isConst &&
         variable.name != "errno" && variable.span.file && !variable.span.file->isSystem &&
         !isKnownToDevice(program, variable);
}

/// Whether a directive on the line before `declaration` would be about it, and about no other.
bool standsAlone(const Program &program, const Function &function, Span declaration) {
  const SourceFile &file = *declaration.file;
  auto beginsWithIt = [&](Span each) {
    return each.file == &file && each.begin == declaration.begin;
  };
  return declaration.exact &&
         file.text.find_first_not_of(" \t", file.startOfLine(declaration.begin)) ==
             declaration.begin &&
         !llvm::StringRef(file.text).substr(declaration.end).ltrim().starts_with(",") &&
         llvm::none_of(program.functions, [&](const Function &other) {
           return &other != &function && llvm::any_of(other.declarations, beginsWithIt);
         });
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

  const Program &program = subject.context.program;
  Mending mending;
  for (const Stmt *code : codeRunBy(*callee.body))
    forEachExpr(*code, [&](const Expr &expr) {
      if (isMissingGlobal(program, expr, *code)) mending.fail();
    });
  for (Span declaration : callee.declarations) {
    const bool isDefinition = declaration.contains(callee.span);
    if (!isDefinition && !kernel.isOpenAcc()) continue;
    const emit::Layout layout(declaration, declaration);
    if (!standsAlone(program, callee, declaration)) mending.fail();
    const Edit before = layout.insert({marker}),
               after = layout.linesAfter({"#pragma omp end declare target"});
    mending.replace(before.span, before.text);
    if (!kernel.isOpenAcc()) mending.replace(after.span, after.text);
  }
  mending.offer(defect, "add " + quote(marker));
}

void reportGlobal(const Subject &subject, const Expr &name, const Function &user) {
  const Variable &variable = *name.variable;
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
  for (const Stmt *code : codeRunBy(*kernel.statement))
    forEachExpr(*code, [&](const Expr &expr) {
      if (code != kernel.statement && isMissingGlobal(subject.context.program, expr, *code))
        reportGlobal(subject, expr, *code->function);
      if (expr.callee) checkCall(subject, kernel, expr);
    });
}

} // namespace pwadvise::check
