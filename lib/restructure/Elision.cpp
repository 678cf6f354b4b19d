#include "restructure/Elision.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/STLExtras.h"

namespace pwadvise::restructure {
namespace {

using namespace analysis;

bool isRoot(const Directive &directive) {
  if (!directive.statement || &directive != directive.statement->directives.front()) return false;
  for (const Stmt *outer = directive.statement->parent; outer; outer = outer->parent)
    if (!outer->directives.empty()) return false;
  return true;
}

/// Whether it only prepares the device for other directives.
bool isDeclarative(const Directive &directive) {
  return directive.has(Leaf::Routine) || directive.has(Leaf::EndOfRoutines) ||
         directive.has(Leaf::Resident) ||
         (directive.isOpenAcc() && llvm::is_contained({"init", "shutdown", "set"}, directive.name));
}

bool usesDevice(const Directive &directive) {
  return directive.isOpenAcc() || directive.movesData() || isDeclarative(directive);
}

/// The directives of a program, in the groups that stand or fall together.
std::vector<std::vector<const Directive *>> groupsOf(const Program &program) {
  const bool keepsData = llvm::any_of(program.directives, [](const Directive &directive) {
    return (directive.movesData() && (!directive.offloads() || directive.isDeferred())) ||
           directive.has(Leaf::Resident) || (directive.isOpenAcc() && directive.name == "set");
  });
  llvm::EquivalenceClasses<const Directive *> groups;
  const Directive *shared = nullptr;
  for (const Directive &directive : program.directives) {
    if (directive.statement || isDeclarative(directive)) groups.insert(&directive);
    const bool awaitsDevice = directive.isOpenAcc() && directive.has(Leaf::Wait);
    if (isDeclarative(directive) || awaitsDevice || (keepsData && directive.movesData()))
      groups.unionSets(&directive, shared = shared ? shared : &directive);
    for (const Directive &other : program.directives)
      if (directive.statement && other.statement && directive.span.contains(other.span))
        groups.unionSets(&directive, &other); // The instantiations of a template.
    if (!isRoot(directive)) continue;
    for (const Stmt *code : codeRunBy(*directive.statement))
      for (const Directive &inner : program.directives)
        if (inner.statement
                ? code->contains(inner.statement)
                : !isDeclarative(inner) && code->span.file && code->span.contains(inner.span))
          groups.unionSets(&directive, &inner);
  }

  std::map<const Directive *, size_t> numbers;
  std::vector<std::vector<const Directive *>> all;
  for (const Directive &directive : program.directives) {
    if (groups.findLeader(&directive) == groups.member_end()) continue;
    auto [number, isNew] = numbers.try_emplace(groups.getLeaderValue(&directive), all.size());
    (isNew ? all.emplace_back() : all[number->second]).push_back(&directive);
  }
  for (std::vector<const Directive *> &group : all)
    llvm::sort(group, [](const Directive *a, const Directive *b) {
      return std::tuple(!a->statement, a->span.file->name, a->span.begin) <
             std::tuple(!b->statement, b->span.file->name, b->span.begin);
    });
  return all;
}

bool isAlreadyFor(Target target, const Elision &elision) {
  if (elision.directives.front()->isOpenAcc()) return isOpenAcc(target);
  return target == (elision.isOnDevice ? Target::OmpTarget : Target::Omp);
}

std::optional<Obstacle> checkForm(const Directive &directive) {
  for (Leaf leaf : {Leaf::Sections, Leaf::Task, Leaf::HostData, Leaf::Unknown})
    if (directive.has(leaf))
      return refusal(quote(directive.name) + " has no counterpart in a loop for another model",
                     directive.words);
  if (directive.name == "set") return refusal("the program picks its device", directive.words);
  if (!directive.span.exact || !directive.span.file->isInput)
    return refusal("a directive is in a macro or a header", directive.span);
  for (const Clause &clause : directive.clauses)
    if (!clause.isKnown || clause.name.ends_with("ptr") || clause.name.ends_with("_addr"))
      return refusal("its " + quote(clause.name) + " clause is not modelled", clause.span);
  return std::nullopt;
}

std::optional<Obstacle> checkDefects(const Elision &elision,
                                     const std::vector<Diagnostic> &defects) {
  for (const Diagnostic &defect : defects) {
    const bool isAboutData = defect.id.starts_with("map-") ||
                             defect.message.find("data on the device") != std::string::npos;
    const bool isOwn = llvm::any_of(elision.directives, [&](const Directive *directive) {
      return directive->span.contains(defect.span) ||
             (directive->statement && directive->statement->span.contains(defect.span));
    });
    // What may be a race is settled when the loop is proved parallel again.
    if ((isOwn && defect.severity == Severity::Error) || (elision.isOnDevice && isAboutData))
      return Obstacle{.id = "not-retargeted",
                      .message = defect.severity == Severity::Remark
                                     ? "its data could not be followed"
                                     : "it has a defect",
                      .notes = {{defect.span, defect.message + " [" + defect.id + "]"}},
                      .advice = "run pwadvise --check"};
  }
  return std::nullopt;
}

std::optional<Obstacle> complete(Context &context, Elision &elision,
                                 const std::vector<Diagnostic> &defects) {
  for (const Directive *directive : elision.directives)
    if (std::optional<Obstacle> obstacle = checkForm(*directive)) return obstacle;
  if (std::optional<Obstacle> obstacle = checkDefects(elision, defects)) return obstacle;

  std::set<const Directive *> executed;
  for (const Directive *directive : elision.directives) {
    const bool isCode = directive->offloads() || directive->has(Leaf::Parallel) ||
                        directive->has(Leaf::Teams) ||
                        (directive->isOnLoop() && isRoot(*directive) && !directive->has(Leaf::For));
    if (!isCode || executed.contains(directive) || directive->statement->function->isUnusedTemplate)
      continue;
    std::unique_ptr<Execution> region = execute(context, *directive->statement);
    if (std::optional<Obstacle> obstacle = serialise(context, *region, elision.edits))
      return obstacle;
    for (const Construct &construct : region->constructs) {
      executed.insert(construct.directive);
      bool isOutermost = !construct.loops.empty();
      for (const Construct *outer = construct.parent; outer; outer = outer->parent)
        isOutermost &= outer->loops.empty();
      if (isOutermost) elision.loops.push_back(construct.loops.front()->stmt->span);
    }
    // OpenACC's `kernels` leaves it to the compiler which loops are parallel.
    if (directive->has(Leaf::Kernels) && elision.loops.empty())
      elision.loops.push_back(directive->statement->span);
  }
  for (const Directive *directive : elision.directives) {
    if (directive->statement && !directive->movesData() && !directive->has(Leaf::Wait) &&
        llvm::none_of(executed,
                      [&](const Directive *each) { return each->span.contains(directive->span); }))
      return refusal("no parallel region that reaches this " + quote(directive->name) +
                         " is in view",
                     directive->words);
    elision.edits.push_back(removalOf(directive->span));
  }
  if (elision.loops.empty() && !elision.onlyDeclares) return refusal("it shares out no loop");

  std::vector<Edit> distinct;
  for (const Edit &edit : elision.edits)
    if (llvm::none_of(distinct, [&](const Edit &known) {
          return known.span.contains(edit.span) && edit.span.contains(known.span) &&
                 known.text == edit.text;
        }))
      distinct.push_back(edit);
  elision.edits = std::move(distinct);
  return std::nullopt;
}

} // namespace

Obstacle refusal(std::string message, Span where) {
  Obstacle obstacle{"not-retargeted", std::move(message)};
  if (where.file) obstacle.notes.push_back({where, "here"});
  return obstacle;
}

Edit removalOf(Span span) {
  const std::string &text = span.file->text;
  const size_t start = span.file->startOfLine(span.begin);
  const size_t next = std::min(text.find_first_not_of(" \t\r", span.end), text.size());
  if (text.find_first_not_of(" \t", start) == span.begin &&
      (next == text.size() || text[next] == '\n'))
    return {{span.file, static_cast<unsigned>(start),
             static_cast<unsigned>(std::min(next + 1, text.size())), true},
            ""};
  span.end = text.find_first_not_of(" \t", span.end);
  return {span, ""};
}

std::vector<Elision> elisionsOf(Context &context, const std::vector<Diagnostic> &defects,
                                Target target) {
  std::vector<Elision> elisions;
  for (const std::vector<const Directive *> &group : groupsOf(context.program)) {
    Elision elision{group};
    elision.isOnDevice =
        llvm::any_of(group, [](const Directive *each) { return usesDevice(*each); });
    elision.onlyDeclares =
        llvm::all_of(group, [](const Directive *each) { return isDeclarative(*each); });
    if (isAlreadyFor(target, elision)) continue;
    elision.obstacle = complete(context, elision, defects);
    elisions.push_back(std::move(elision));
  }
  return elisions;
}

} // namespace pwadvise::restructure
