#include "restructure/Rewriting.h"

#include "emit/Edit.h"
#include "emit/Emit.h"
#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::restructure {
namespace {

using patterns::Verdict;

/// One change may open the way for another: an expansion, a fission, an interchange.
constexpr unsigned MostRounds = 4;
/// Each leaves out the changes that came to nothing in those before.
constexpr unsigned MostAttempts = 6;

class Restructurer {
public:
  Restructurer(const std::shared_ptr<Version> &original, frontend::Parser &parser,
               const plan::Options &options)
      : original(original), parser(parser), options(options) {
    // A loop in a function that a parallel loop calls will not get a directive.
    for (const Verdict &verdict : original->verdicts)
      if (!verdict.obstacle && !plan::checkRepetition(verdict))
        called.insert(verdict.nest.callees.begin(), verdict.nest.callees.end());
  }

  /// Fails if some of the changes gain nothing, and does not make those again.
  std::optional<Rewriting> attempt() {
    Rewriting made{original, History(*original->program)};
    std::vector<const Stmt *> candidates = original->loops;
    std::erase_if(candidates, [&](const Stmt *loop) { return called.contains(loop->function); });
    for (unsigned round = 0; round < MostRounds && !candidates.empty(); ++round) {
      std::vector<const History::Step *> steps =
          made.history.record(replacementsIn(made, candidates));
      if (steps.empty()) break;
      if (!reparse(made)) {
        for (const History::Step *step : steps) fruitless.insert(step->key);
        return std::nullopt;
      }
      candidates = made.version->loops;
      std::erase_if(candidates,
                    [&, latest = std::set(steps.begin(), steps.end())](const Stmt *loop) {
                      return llvm::none_of(made.history.writersOf(*loop),
                                           [&](auto *step) { return latest.contains(step); });
                    });
    }
    if (!allGain(made, [&](const Stmt &loop) { return !made.version->verdictOn(loop).obstacle; }))
      return std::nullopt;
    addPlan(made);
    if (!allGain(made, [&](const Stmt &loop) { return made.plan.kernelAround(loop) != nullptr; }))
      return std::nullopt;
    return made;
  }

  void addPlan(Rewriting &made) const {
    made.version->judgeAll();
    made.plan = plan::planFor(made.version->context, made.version->verdicts, options,
                              emit::areWrittenAlike);
    for (const Verdict &verdict : made.version->verdicts) {
      Span origin = made.history.originOf(verdict.loop->keyword);
      made.byOrigin.emplace(std::pair(origin.file, origin.begin), &verdict);
    }
  }

private:
  std::vector<Replacement> replacementsIn(Rewriting &made,
                                          llvm::ArrayRef<const Stmt *> loops) const {
    Version &version = *made.version;
    plan::Directives directives(*version.program);
    std::vector<Replacement> all;
    const Stmt *settled = nullptr;
    for (const Stmt *loop : loops) {
      if (settled && settled->span.contains(loop->span)) continue;
      const Verdict &verdict = version.verdictOn(*loop);
      if (!verdict.obstacle && plan::checkRepetition(verdict)) continue;
      // A host's cores are content with any parallel loop.
      bool mayGain = (verdict.obstacle || (verdict.isPlain() && offloads(options.target))) &&
                     !fruitless.contains(made.history.keyOf(*loop));
      std::optional<Replacement> replacement =
          mayGain && !directives.conflictWith(*loop, options.target)
              ? replacementFor({version.context, verdict, options})
              : std::nullopt;
      if (replacement) all.push_back(*replacement);
      if (replacement || !verdict.obstacle) settled = loop;
    }
    return all;
  }

  bool reparse(Rewriting &made) const {
    const History &history = made.history;
    frontend::Texts texts;
    for (const SourceFile &file : original->program->files)
      if (file.isInput && !history.editsOf(file).empty())
        texts[file.path] = emit::applied(emit::wholeOf(file), history.editsOf(file));
    made.version.reset(); // Or three versions would be in memory at once.
    frontend::Parsed parsed = parser.parse(texts);
    if (parsed.failed()) return false;

    std::map<std::pair<const SourceFile *, unsigned>, const Verdict *> selected;
    for (const Verdict &verdict : original->verdicts)
      selected[{verdict.loop->keyword.file, verdict.loop->keyword.begin}] = &verdict;
    made.version = std::make_shared<Version>(std::move(parsed.program), *original);
    for (const Stmt *loop : loopsOf(*made.version->program)) {
      Span origin = history.originOf(loop->keyword);
      auto known = selected.find({origin.file, origin.begin});
      bool isNew = !history.writersOf(*loop).empty();
      if (!history.outermostWritersOf(*loop).empty() && !options.patterns.assumesNoAlias)
        made.version->context.separated.insert(loop);
      if (isNew ? !origin.exact : known == selected.end()) continue;
      made.version->loops.push_back(loop);
      if (known != selected.end()) carryOver(*known->second->loop, *loop, made.version->context);
      // Several loops can have one place in a template or a macro.
      if (!isNew && loop->keyword.exact && known->second->obstacle &&
          !loop->function->isInstantiation && !loop->function->isUnusedTemplate &&
          !loop->function->hasTwins)
        made.version->inherit(*loop, *known->second->obstacle);
    }
    return true;
  }

  /// What the user has said of a loop, or measured, holds for its new form.
  void carryOver(const Stmt &old, const Stmt &loop, analysis::Context &context) const {
    const analysis::Context &earlier = original->context;
    if (earlier.wanted.contains(&old)) context.wanted.insert(&loop);
    if (auto barred = earlier.barred.find(&old); barred != earlier.barred.end())
      context.barred.emplace(&loop, barred->second);
    if (const analysis::Profile::Counts *counts = earlier.profile.find(old))
      context.profile.counts.emplace(&loop, *counts);
  }

  /// Whether each change has led to a loop that passes `isGain`, and holds the bulk of its work.
  bool allGain(const Rewriting &made, llvm::function_ref<bool(const Stmt &)> isGain) {
    size_t known = fruitless.size();
    std::map<const History::Step *, std::vector<const Stmt *>> written;
    for (const Stmt *loop : made.version->loops)
      for (const History::Step *step : made.history.outermostWritersOf(*loop))
        written[step].push_back(loop);
    for (const History::Step &step : made.history.steps)
      if (llvm::none_of(written[&step], [&](const Stmt *loop) {
            return (!step.hasInnerLoops || !directlyNestedLoops(*loop).empty()) && isGain(*loop);
          }))
        fruitless.insert(step.key);
    return fruitless.size() == known;
  }

  const std::shared_ptr<Version> &original;
  frontend::Parser &parser;
  const plan::Options &options;
  std::set<const Function *> called;
  std::set<std::string> fruitless;
};

} // namespace

const Verdict &Version::verdictOn(const Stmt &loop) {
  if (!verdicts.empty()) return verdicts[positions.at(&loop)];
  auto [known, isNew] = early.try_emplace(&loop);
  if (!isNew) return known->second;
  std::optional<Obstacle> obstacle = plan::checkTiles(loop);
  return known->second = obstacle ? Verdict{.loop = &loop, .obstacle = obstacle}
                                  : patterns::judge(context, loop, options);
}

void Version::inherit(const Stmt &loop, const Obstacle &obstacle) {
  early.emplace(&loop, Verdict{.loop = &loop, .obstacle = obstacle});
}

void Version::judgeAll() {
  if (!verdicts.empty()) return;
  for (const Stmt *loop : loops) verdictOn(*loop);
  verdicts.reserve(loops.size());
  for (const Stmt *loop : loops) {
    positions[loop] = verdicts.size();
    verdicts.push_back(std::move(early.extract(loop).mapped()));
  }
}

std::vector<const Verdict *> Rewriting::descendantsOf(const Stmt &loop) const {
  if (history.steps.empty()) return {&version->verdictOn(loop)};
  std::vector<const Verdict *> found;
  for (auto [at, end] = byOrigin.equal_range({loop.keyword.file, loop.keyword.begin}); at != end;
       ++at) {
    const Stmt &own = *at->second->loop;
    // One instantiation speaks for a template.
    if (own.function->isUnusedTemplate == loop.function->isUnusedTemplate &&
        (found.empty() || found.back()->loop->keyword.begin != own.keyword.begin))
      found.push_back(at->second);
  }
  return found;
}

const cuda::Companion *Rewriting::companionOf(const SourceFile &original) const {
  auto found = llvm::find_if(
      companions, [&](const cuda::Companion &each) { return each.file->path == original.path; });
  return found == companions.end() ? nullptr : &*found;
}

std::vector<Edit> Rewriting::editsFor(const SourceFile &original) const {
  const cuda::Companion *companion = companionOf(original);
  std::vector<Edit> edits =
      emit::editsFor(plan, *counterpartOf(original, *version->program),
                     companion ? companion->switches : std::vector<std::string>());
  return history.steps.empty() ? edits : emit::composed(original, history.editsOf(original), edits);
}

Rewriting rewrite(const std::shared_ptr<Version> &original, frontend::Parser &parser,
                  const plan::Options &options) {
  Restructurer restructurer(original, parser, options);
  std::optional<Rewriting> made;
  for (unsigned attempt = 0; !made && attempt < MostAttempts; ++attempt)
    made = restructurer.attempt();
  if (!made) restructurer.addPlan(made.emplace(original, History(*original->program)));
  made->companions = cuda::companionsOf(*made->version->program, made->plan);
  return std::move(*made);
}

} // namespace pwadvise::restructure
