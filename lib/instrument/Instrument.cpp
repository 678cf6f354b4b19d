#include "instrument/Instrument.h"

#include "emit/Layout.h"
#include "emit/Support.h"
#include "instrument/Pairing.h"
#include "instrument/Reference.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::instrument {
namespace {

using Statements = std::vector<const Stmt *>;

Obstacle unfit(std::string why) { return {.message = std::move(why)}; }

/// Whether the code at `place` has a variable of that name and type.
bool isInScope(const Variable &variable, const Stmt &place) {
  auto isLike = [&](const Variable *other) {
    return other && other->name == variable.name && other->type->kind == variable.type->kind;
  };
  auto declares = [&](const Stmt *stmt) {
    return stmt && stmt->span.begin <= place.span.begin &&
           (isLike(stmt->variable) ||
            (!stmt->hasBraces &&
             llvm::any_of(stmt->children, [&](auto *one) { return isLike(one->variable); })));
  };
  for (const Stmt *scope = place.parent; scope; scope = scope->parent)
    if (declares(scope->init) || llvm::any_of(scope->children, declares)) return true;
  return place.function->isLambda || llvm::any_of(place.function->parameters, isLike);
}

const Variable *lostVariableOf(const Pair &pair) {
  const Variable *lost = nullptr;
  for (const Stmt *loop : pair.originals)
    forEachExpr(*loop, [&](const Expr &expr) {
      const Variable *variable = expr.variable;
      if (expr.is(Expr::Kind::Variable) && variable->function && !variable->name.empty() &&
          !loop->contains(variable->declaration) &&
          !isInScope(*variable, *pair.replacements.front()))
        lost = variable;
    });
  return lost;
}

class Instrumenter {
public:
  Instrumenter(restructure::Version &version, restructure::Version &newVersion,
               const Side &original, const Side &rewritten, bool keepsOrder)
      : version(version), newVersion(newVersion), original(original), rewritten(rewritten),
        keepsOrder(keepsOrder) {}

  /// `number` counts from 1, through all files.
  validate::Region add(const Pair &pair, size_t number) {
    const Stmt &first = *pair.replacements.front();
    const Span span = rewritten.pragmas.around(first, *pair.replacements.back());
    validate::Region region = {.file = original.file.name,
                               .firstNewLine = rewritten.file.positionOf(span.begin).line,
                               .lastNewLine = rewritten.file.positionOf(span.end).line};
    auto loop = llvm::find_if(pair.originals, std::mem_fn(&Stmt::isLoop));
    region.line = loop == pair.originals.end() ? rewritten.file.positionOf(first.span.begin).line
                                               : original.file.positionOf((*loop)->span.begin).line;

    region.hasInnerThreads = llvm::any_of(rewritten.pragmas.in(span), [](const Pragma *pragma) {
      return hasWord(*pragma, {"distribute"}) && !hasWord(*pragma, {"parallel"});
    });

    OrObstacle<Reference> reference = referenceOf(pair, span);
    std::string opening = llvm::formatv("pw_check_begin({0});", number);
    if (reference) {
      opening = llvm::formatv("if (pw_check_begin({0})) {{\n{1}\n}", number, reference->text);
      region.omitted = reference->omitted;
      for (analysis::Survey &survey : reference->surveys)
        surveyed.kernels.push_back({.levels = {{&first}}, .survey = std::move(survey)});
    } else {
      region.obstacle = reference.obstacle().message;
    }
    const bool isAlone = !first.parent->hasBraces;
    edits.push_back(
        {emit::pointAt(rewritten.file, span.begin), (isAlone ? "{\n" : "\n") + opening + "\n"});
    edits.push_back({emit::pointAt(rewritten.file, span.end),
                     llvm::formatv("\npw_check_end({0});{1}\n", number, isAlone ? "}" : "")});
    return region;
  }

  std::string text() {
    if (std::optional<Edit> support = emit::defineSupport(surveyed, rewritten.file))
      edits.insert(edits.begin(), *support);
    return emit::applied(emit::wholeOf(rewritten.file), edits);
  }

private:
  OrObstacle<Reference> referenceOf(const Pair &pair, Span span) {
    if (pair.originals.empty()) return unfit("no loop of the original is like it");
    if (llvm::any_of(pair.originals,
                     [&](const Stmt *old) { return original.pragmas.holdsLaunch(*old); }))
      return unfit("the original loop has directives of its own");
    const std::vector<const Pragma *> pragmas = rewritten.pragmas.in(span);
    if (llvm::any_of(pragmas, [](const Pragma *pragma) {
          return hasWord(*pragma, {"nowait", "async"}) ||
                 llvm::is_contained(pragma->words, "always");
        }))
      return unfit("with 'nowait', 'async' or 'always', its data may be anywhere");
    if (const Function *starter = version.context.usage.threadStarter())
      return unfit("threads from " + quote(starter->name) + " may change its data meanwhile");
    if (const Variable *lost = lostVariableOf(pair))
      return unfit("the original loop uses " + quote(lost->name) + ", which is gone");

    const Replacement replacement = describe(pair, pragmas);
    std::optional<Reference> common;
    for (const Statements &loops : instancesOf(pair.originals)) {
      OrObstacle<Reference> own = referenceFor(version, loops, replacement);
      if (!own) return own;
      if (common && common->text != own->text)
        return unfit("the instantiations of its template differ too much");
      common = std::move(*own);
    }
    return std::move(*common);
  }

  Replacement describe(const Pair &pair, const std::vector<const Pragma *> &pragmas) const {
    Replacement replacement = {keepsOrder, keepsInsides(pair, pragmas)};
    const Stmt &loop = *pair.replacements.front(), &old = *pair.originals.front();
    if (pair.originals.size() > 1 || pair.replacements.size() > 1 || !loop.isLoop())
      return replacement;
    for (const Pragma *pragma : pragmas)
      if (pragma->span.end <= loop.span.begin)
        llvm::append_range(replacement.outputs, outputsOf(*pragma));
    if (loop.span.exact && !loop.function->isInstantiation && !loop.function->hasTwins &&
        rewritten.words.of(loop.span) != original.words.of(old.span)) {
      replacement.version = &newVersion;
      replacement.editedLoop = &loop;
    }
    return replacement;
  }

  /// Whether the original loop is there word for word, and no directive inside it shares a sum.
  bool keepsInsides(const Pair &pair, const std::vector<const Pragma *> &pragmas) const {
    if (pair.originals.size() > 1) return false;
    bool isKept = false;
    for (const Stmt *replacement : pair.replacements)
      forEachStmt(*replacement, [&](const Stmt &stmt) {
        isKept |= stmt.span.file == &rewritten.file && rewritten.pragmas.isLaunched(stmt) &&
                  rewritten.words.of(stmt.span) == original.words.of(pair.originals[0]->span) &&
                  llvm::none_of(pragmas, [&](const Pragma *pragma) {
                    return hasWord(*pragma, {"atomic"}) ||
                           (hasWord(*pragma, {"reduction"}) &&
                            (stmt.span.contains(pragma->span) || hasWord(*pragma, {"collapse"})));
                  });
      });
    return isKept;
  }

  /// The same statements in each instantiation of their function.
  std::vector<Statements> instancesOf(const Statements &statements) const {
    const Function &function = *statements.front()->function;
    if (!function.isInstantiation && !function.hasTwins) return {statements};
    std::map<const Function *, Statements> instances;
    for (const Stmt *model : statements)
      for (const Stmt &stmt : original.program.statements)
        if (stmt.kind == model->kind && haveOneText(stmt, *model) &&
            !stmt.function->isUnusedTemplate)
          instances[stmt.function].push_back(&stmt);
    auto lists = llvm::make_second_range(instances);
    return {lists.begin(), lists.end()};
  }

  restructure::Version &version, &newVersion;
  const Side &original, &rewritten;
  const bool keepsOrder;
  std::vector<Edit> edits;
  plan::Plan surveyed; ///< Only to ask for the support code of the surveys.
};

} // namespace

void addChecks(validate::Variant &variant, const std::vector<validate::Source> &sources,
               restructure::Version &original, std::unique_ptr<Program> parsed, bool keepsOrder) {
  restructure::Version edited(std::move(parsed), patterns::Options());
  const Program &rewritten = *edited.program;
  variant.checkingTexts = variant.raceTexts = variant.fenceTexts = variant.texts;
  for (auto [at, source] : llvm::enumerate(sources)) {
    const SourceFile *old = restructure::fileAt(source.path, *original.program),
                     *now = restructure::fileAt(source.path, rewritten);
    if (!variant.texts[at] || !old || !now) continue;
    Side before(*original.program, *old), after(rewritten, *now);
    for (const validate::Kernels &kernels : variant.kernels)
      after.companions.emplace_back(kernels.name, kernels.name, kernels.text);
    Instrumenter instrumenter(original, edited, before, after, keepsOrder);
    for (const Pair &pair : pairsOf(before, after))
      variant.regions.push_back(instrumenter.add(pair, variant.regions.size() + 1));
    variant.checkingTexts[at] = instrumenter.text();
    variant.raceTexts[at] = emit::applied(emit::wholeOf(after.file), after.pragmas.withoutTeams());
    variant.fenceTexts[at] = emit::applied(emit::wholeOf(after.file), after.pragmas.withLocks());
  }
}

} // namespace pwadvise::instrument
