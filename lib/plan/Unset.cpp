#include "plan/Unset.h"

#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

#include <cstring>

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Kind = Stmt::Kind;

/// One whose address is passed on counts as set, and no compiler could tell otherwise.
bool isSetBy(const Expr *expr, const Variable &variable) {
  if (!expr) return false;
  if ((expr->is(Expr::Kind::Assign) || expr->is(Expr::Kind::Address)) &&
      (*expr)[0].variable == &variable)
    return true;
  const bool isChoice =
      expr->is(Expr::Kind::Conditional) || expr->op == Operator::And || expr->op == Operator::Or;
  return llvm::any_of(llvm::ArrayRef(expr->operands).take_front(isChoice ? 1 : SIZE_MAX),
                      [&](const Expr *part) { return isSetBy(part, variable); });
}

/// Whether the variable has a value wherever control goes on from the end of `stmt`.
bool isSetBy(const Stmt *stmt, const Variable &variable) {
  if (!stmt || stmt->is(Kind::Opaque)) return false;
  auto sets = [&](const auto *part) { return isSetBy(part, variable); };
  const bool leaves = stmt->is(Kind::Return) || stmt->is(Kind::Continue) || stmt->is(Kind::Break) ||
                      (stmt->expr && stmt->expr->callee && stmt->expr->callee->neverReturns);
  return leaves || sets(stmt->init) || sets(stmt->expr) || llvm::any_of(stmt->children, sets) ||
         (sets(stmt->otherwise) && sets(stmt->body));
}

bool isSetBefore(const Usage &usage, const Variable &variable, const Stmt &at) {
  if (usage.definitionAt(variable, at)) return true;
  for (const Stmt *inner = &at, *outer = at.parent; outer; inner = outer, outer = outer->parent) {
    if (isSetBy(outer->init, variable) ||
        (outer->form != Stmt::LoopForm::Do && isSetBy(outer->expr, variable)))
      return true;
    // A jump to a case passes over what comes before it.
    for (auto each = llvm::find(outer->children, inner);
         each != outer->children.begin() && !(*each)->is(Kind::Case); --each)
      if (isSetBy(*std::prev(each), variable)) return true;
  }
  return false;
}

/// Where the declarator ends.
std::optional<Span> placeOfInitialiser(const Usage &usage, const Variable &variable) {
  const SourceFile &file = *variable.span.file;
  const Stmt *block = variable.declaration;
  while (block->parent && !block->hasBraces) block = block->parent;
  // C++ lets no jump pass an initialiser.
  const bool mayBePassed =
      usage.hasJumps(*variable.function) || (block->parent && block->parent->is(Kind::Switch));
  if (!variable.span.exact || variable.span.text() != variable.name || (file.isCxx && mayBePassed))
    return std::nullopt;
  unsigned at = variable.span.end, end = at;
  for (int depth = 0; at < file.text.size() && (depth > 0 || !strchr(",;", file.text[at])); at++) {
    auto comment = std::ranges::find(file.comments, at, &Span::begin);
    if (comment != file.comments.end()) {
      at = comment->end - 1;
    } else if (!llvm::isSpace(file.text[at])) {
      depth +=
          (strchr("([", file.text[at]) != nullptr) - (depth > 0 && strchr(")]", file.text[at]));
      end = at + 1;
    }
  }
  return Span{&file, end, end, true};
}

} // namespace

OrObstacle<std::vector<Edit>> initialisersFor(const Context &context, Stretch code) {
  const Usage &usage = context.usage;
  llvm::SetVector<std::pair<const Variable *, const Stmt *>> reads;
  const Stmt *reader = code.first;
  auto note = [&](const Expr &expr) {
    const Variable *variable = loadedVariable(expr);
    if (variable && variable->storage == Variable::Storage::Automatic && variable->declaration &&
        !variable->declaration->expr && variable->function == code.first->function &&
        variable->type->isScalar() && !variable->type->isIterator && !variable->type->isClass &&
        !code.contains(variable->declaration) &&
        usage.changesOf(*variable, usage.startOf(*code.first), usage.endOf(*code.last)).empty())
      reads.insert({variable, reader});
  };
  for (const Stmt *stmt : code.statements()) forEachExpr(*stmt, note);
  // The guard of a restructuring is part of the text by now.
  for (reader = code.first->parent; reader; reader = reader->parent)
    if (reader->otherwise && reader->otherwise->span.text().substr(0, 200).find(FallbackMarker) !=
                                 std::string_view::npos)
      forEachExpr(*reader->expr, note);

  std::vector<Edit> edits;
  for (auto [variable, at] : reads) {
    if (isSetBefore(usage, *variable, *at)) continue;
    std::optional<Span> place = placeOfInitialiser(usage, *variable);
    if (!place)
      return Obstacle{.id = "source-form",
                      .message = quote(variable->name) + " may have no value yet",
                      .notes = {{variable->span, "it is declared here"}},
                      .advice = "give it an initial value"};
    edits.push_back({*place, variable->type->isEnum && place->file->isCxx ? " = {}" : " = 0"});
  }
  return edits;
}

} // namespace pwadvise::plan
