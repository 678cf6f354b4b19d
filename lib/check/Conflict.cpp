#include "check/Conflict.h"

#include "analysis/Extremes.h"
#include "analysis/FormulaText.h"
#include "check/Checks.h"
#include "check/Exclusion.h"
#include "check/Origin.h"
#include "check/Words.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {
namespace {

using namespace analysis;

/// A race that needs a longer loop than this is only possible.
constexpr int64_t LongLoop = 256;

/// The most nodes in all the questions about one base, which is a few seconds' work.
constexpr size_t MostEffort = 150'000;

/// Whether threads may make the access at once, or it is not known what the access is.
bool isExempt(const Access &access) {
  const Variable *variable = access.base.variable();
  const Type &type = *access.place->type;
  if (type.isVolatile || (variable && variable->storage == Variable::Storage::ThreadLocal))
    return true;
  if (!access.isEnd || access.kind == Access::Kind::Text) return false;
  return !type.isLibrary || (type.isPlainData && !isGenerator(type)) ||
         llvm::any_of(std::array{"stream", "atomic"}, [&](const char *word) {
           return llvm::StringRef(type.identity).contains(word);
         });
}

/// Whether a subscript takes an index apart, as `k / n` and `k % n` do.
bool isDecoded(llvm::ArrayRef<Step> path) {
  std::set<Atom::Kind> kinds;
  auto note = [&](auto &self, const Formula &formula) -> void {
    formula.mapAtoms([&](const Atom &atom) {
      kinds.insert(atom.kind);
      for (const Formula &operand : atom.operands) self(self, operand);
      return Formula(atom);
    });
  };
  for (const Step &step : path) note(note, step.index);
  return kinds.contains(Atom::Kind::Quotient) && kinds.contains(Atom::Kind::Remainder);
}

/// `a[i][j]` as `a[i * n + j]`, as far as the extents are known.
std::vector<Step> flattened(std::vector<Step> path) {
  for (size_t at = path.size(); at-- > 1;)
    if (path[at].extent && !path[at - 1].field && at + 1 == path.size()) {
      Formula index = path[at].index, length = *path[at].extent;
      std::optional<Formula> rows = path[at - 1].extent;
      path.pop_back();
      path.back() = {path.back().index * length + index, nullptr,
                     rows ? std::optional(*rows * length) : std::nullopt};
    }
  return path;
}

/// Finds the conflicts within one team.
class Finder {
public:
  Finder(const Subject &subject, const Team &team, Pairs pairs)
      : subject(subject), context(subject.context), execution(subject.execution), team(team),
        pairs(pairs), exclusion(execution, team), timing(context, execution, team) {}

  void addTo(std::vector<Conflict> &conflicts) {
    for (const auto &[base, accesses] : groups()) {
      if (!writes(accesses) || isPrivateByRule(accesses)) continue;
      context.solver.renewBudget();
      effort = 0;
      std::vector<Conflict> own = conflictsAmong(accesses);
      if (hasRunOut() && pairs == Pairs::All)
        subject.remark(written().directive->words,
                       "the subscripts of " + nameOf(*accesses.front()) + " are too complex");
      for (Conflict &conflict : own) measure(conflict);
      // Teams inherit the races of their threads, and threads those of their lanes.
      for (const Conflict &conflict : own)
        if (llvm::none_of(conflicts, [&](const Conflict &known) {
              return known.write().place == conflict.write().place;
            }))
          conflicts.push_back(conflict);
    }
  }

private:
  const Construct &written() const {
    return team.construct->directive->statement ? *team.construct
                                                : *std::next(execution.constructs.begin());
  }

  bool hasRunOut() const { return context.solver.hasRunOut() || effort > MostEffort; }

  /// The accesses to each base that members share, or that one shares with its tasks.
  llvm::MapVector<Base, Accesses, std::map<Base, unsigned>> groups() const {
    const bool hasTasks = team.isOfThreads() &&
                          llvm::any_of(execution.eventsOf(*team.construct), [](const Event &event) {
                            return event.construct->has(Leaf::Task);
                          });
    llvm::MapVector<Base, Accesses, std::map<Base, unsigned>> all;
    for (const Access &access : execution.accessesOf(*team.construct))
      if (team.members->contains(access.loop) &&
          (hasTasks || access.base.depth < team.members->depth) && !isExempt(access))
        all[access.base].push_back(&access);
    return all;
  }

  /// OpenACC gives each gang its scalars, and its compilers give each iteration its temporaries.
  bool isPrivateByRule(const Accesses &accesses) const {
    const Base &base = accesses.front()->base;
    const Construct *kernel = team.construct->kernel();
    if (!team.construct->directive->isOpenAcc() || !base.isScalarVariable() ||
        (kernel && kernel->directive->mapping(*base.object).first))
      return false;
    return llvm::none_of(accesses, [&](const Access *access) {
      const Construct *share = team.shareAround(execution.ownerOf(*access));
      if (access->isWrite || !share || share->loops.empty()) return false;
      const Loop &loop = *share->loops.back();
      auto isInLoop = [&](const Access *other) { return loop.contains(other->loop); };
      auto isWritten = [&](const Access *other) { return other->isWrite && isInLoop(other); };
      return isInLoop(access) && !(*llvm::find_if(accesses, isInLoop))->isWrite &&
             llvm::any_of(accesses, isWritten);
    });
  }

  /// Those that no earlier one stands for.
  Accesses distinctAmong(const Accesses &accesses) const {
    Accesses distinct;
    for (const Access *access : accesses) {
      auto isAlike = [&](const Access *other) {
        return other->loop == access->loop && other->isWrite == access->isWrite &&
               other->path == access->path && other->domain == access->domain &&
               execution.ownerOf(*other) == execution.ownerOf(*access) &&
               leadingVariableOf(*other->place) == leadingVariableOf(*access->place) &&
               !team.isOfLanes() && isInOneStretch(*other, *access);
      };
      if (llvm::none_of(llvm::ArrayRef(distinct).take_back(64), isAlike))
        distinct.push_back(access);
    }
    return distinct;
  }

  bool isInOneStretch(const Access &a, const Access &b) const {
    auto next = llvm::partition_point(execution.events, [&](const Event &event) {
      return event.position <= execution.positionOf(a);
    });
    return next == execution.events.end() || next->position > execution.positionOf(b);
  }

  std::vector<Conflict> conflictsAmong(const Accesses &all) {
    // One for each loop and one for the rest, and a certain one if there is any.
    std::map<std::pair<size_t, Moment::Kind>, Conflict> best;
    const Accesses accesses = distinctAmong(all);
    for (auto [at, a] : llvm::enumerate(accesses))
      for (const Access *b : llvm::drop_begin(accesses, at)) {
        if (hasRunOut() || !isCandidate(*a, *b)) continue;
        std::vector<Moment> moments;
        if (a->base.depth < team.members->depth) moments = timing.momentsOf(*a, *b);
        if (team.isOfThreads())
          llvm::append_range(moments, momentsOfTask(context, execution, team, *a, *b));
        if (moments.empty() || exclusion.keepsApart(*a, *b)) continue;
        for (const Moment &moment : moments) {
          const Construct *blamed = moment.construct ? moment.construct : moment.left;
          const bool isOwn = moment.construct || (blamed && blamed->directive->find("nowait"));
          std::pair key(isOwn ? blamed->begun : 0, moment.kind);
          auto known = best.find(key);
          if (known != best.end() && known->second.isCertain) continue;
          std::optional<Conflict> conflict = meeting({team, moment, a, b, &written(), all});
          if (conflict && !hasRunOut() && (known == best.end() || conflict->isCertain))
            best.insert_or_assign(key, *conflict);
        }
      }
    std::vector<Conflict> conflicts;
    conflicts.reserve(best.size());
    for (auto &[key, conflict] : llvm::reverse(best)) conflicts.push_back(std::move(conflict));
    return conflicts;
  }

  bool isCandidate(const Access &a, const Access &b) const {
    if (!a.isWrite && !b.isWrite) return false;
    if (pairs == Pairs::UnderTwoNames && !haveTwoNames(a, b)) return false;
    return overflowsRow(a, b) || llvm::none_of(llvm::zip(a.path, b.path), [](auto steps) {
             auto &[one, other] = steps;
             return areApart(one, other) && !(one.field && one.field->sharesStorage);
           });
  }

  bool haveTwoNames(const Access &a, const Access &b) const {
    const Variable *one = leadingVariableOf(*a.place), *other = leadingVariableOf(*b.place);
    const Stmt *text = team.construct->directive->statement;
    auto isOuter = [&](const Variable *variable) {
      return variable && text && !text->contains(variable->declaration);
    };
    return one != other && isOuter(one) && isOuter(other) && !a.call && !b.call &&
           (one->type->isPointer() || other->type->isPointer());
  }

  bool overflowsRow(const Access &a, const Access &b) const {
    return execution.rowOverflows.contains(a.place) || execution.rowOverflows.contains(b.place);
  }

  bool isCommon(const Symbol &symbol, const Moment &moment) const {
    bool isMember = symbol.depth == team.members->depth && !team.isOfLanes();
    return !isInner(symbol) || (symbol.depth <= moment.common && !isMember &&
                                (symbol.depth <= team.members->depth || !isOfScope(symbol)));
  }

  bool isOfScope(const Symbol &symbol) const {
    return llvm::any_of(execution.constructs, [&](const Construct &each) {
      return each.threads && each.threads->index == &symbol;
    });
  }

  /// `formula` as one member has it. A value that both have is as good as a parameter.
  Formula view(const Formula &formula, const Moment &moment, bool isSecond) {
    return formula.substitute([&](const Symbol &symbol) -> std::optional<Formula> {
      if (!isCommon(symbol, moment))
        return isSecond ? std::optional(context.symbols.twin(symbol, 0)) : std::nullopt;
      if (!isVarying(symbol) || !symbol.type) return std::nullopt;
      const Symbol *&fixed = parameters[&symbol];
      if (!fixed) fixed = &context.symbols.fresh(Symbol::Kind::Entry, symbol.type, 0);
      return *fixed;
    });
  }

  /// Whether the program divides the elements among the members by its own arithmetic or by data,
  /// as with the rows of a sparse matrix. That is the author's word, like the ends of a range.
  bool isDividedByHand(const Access &access, const Moment &moment) const {
    auto isOwn = [&](const Symbol &symbol) { return !isCommon(symbol, moment); };
    auto isOwnData = [&](const Symbol &symbol) { return isVarying(symbol) && isOwn(symbol); };
    auto isMember = [&](const Symbol &symbol) { return &symbol == team.members->index; };
    auto isPicked = [&](const Formula &value) {
      return value.mentions(isOwnData) || !isAffineIn(value, isOwn);
    };
    for (const Step &step : access.path) {
      if (step.index.mentions([&](const Symbol &symbol) {
            return execution.drawn.contains(&symbol) ||
                   (isOwn(symbol) && execution.computed.contains(&symbol)) ||
                   (isOwnData(symbol) && symbol.depth == team.members->depth);
          }) ||
          (stridesOf(step.index).empty() && !isAffineIn(step.index, isMember)))
        return true;
      for (const Loop *loop = access.loop; loop != team.members; loop = loop->parent)
        if (step.index.mentions(*loop->index) && loop->counter && isPicked(loop->counter->first) &&
            !(moment.construct && llvm::is_contained(moment.construct->loops, loop)))
          return true;
    }
    auto testsMember = [&](const Symbol &symbol) {
      auto meaning = execution.nest.meanings.find(&symbol);
      return meaning != execution.nest.meanings.end() && meaning->second.mentions(isMember);
    };
    return !access.path.empty() &&
           llvm::any_of(conjunctsOf(access.domain), [&](const Formula &part) {
             bool isRange = llvm::any_of(execution.nest.loops, [&](const Loop &loop) {
               return !loop.isScope && part.mentions(*loop.index) &&
                      llvm::is_contained(conjunctsOf(loop.range), part);
             });
             return part.mentions(testsMember) ||
                    (!isRange && part.mentions(isMember) && isPicked(part));
           });
  }

  std::optional<Conflict> meeting(Conflict conflict) {
    const Access &a = *conflict.first, &b = *conflict.second;
    const Moment &moment = conflict.moment;
    if (a.base.isUnknown() && !isCommon(*a.base.pointer, moment) && !execution.isIdentified(a.base))
      return std::nullopt;

    const bool isFlat = overflowsRow(a, b);
    Formula inRows = 1, anyhow = 1;
    for (auto [one, other] :
         llvm::zip(isFlat ? flattened(a.path) : a.path, isFlat ? flattened(b.path) : b.path)) {
      if (one.field && one.field->sharesStorage) break;
      Formula gap = today(view(one.index, moment, false) - view(other.index, moment, true));
      inRows = inRows && isZeroByRows(gap);
      anyhow = anyhow && mayBeZero(gap);
      conflict.isSparse |= gap.mentions(isVarying);
    }
    conflict.isSparse |= !isAffineIn(inRows, isInner);

    Formula when = view(moment.when, moment, false), enabled = 1;
    if (!team.isOfLanes() && moment.kind != Moment::Kind::Task) {
      Formula member = *team.members->index;
      Formula range = view(team.members->range, moment, false);
      when = when && !equal(member, view(member, moment, true)) && range &&
             view(team.members->range, moment, true);
      enabled = range.substitute(*team.members->index, 3);
    }
    const Clause *test = team.construct->directive->find("if");
    if (test && !test->has("target")) when = when && team.construct->condition;

    Sizes sizes(context, execution.nest);
    if (!sizes.isPossible(when && anyhow)) return std::nullopt;
    Formula both = when && view(a.domain, moment, false) && view(b.domain, moment, true);
    effort += both.size();
    const bool meetsInRows = sizes.isPossible(both && inRows);
    if (!meetsInRows && (inRows == anyhow || !sizes.isPossible(both && anyhow)))
      return std::nullopt;
    if ((conflict.isSparse && a.path == b.path && isDecoded(a.path)) ||
        isDividedByHand(a, moment) || isDividedByHand(b, moment)) {
      if (pairs == Pairs::All && !isGuardedByRewrite(*team.construct))
        subject.remark(conflict.directive().words,
                       "the elements of " + conflict.name() +
                           " are divided up in a way that is taken to be right");
      return std::nullopt;
    }

    Formula meets = both && (meetsInRows ? inRows : anyhow);
    sizes.assume(enabled);
    sizes.assume(team.construct->condition);
    for (const Access *access : {&a, &b})
      sizes.assumeLong(access->loop, LongLoop,
                       [&](const Formula &each) { return view(each, moment, false); });
    std::optional<Formula> possible = context.solver.simplify(exists(isInner, today(meets)), 1);
    const bool isAlways = possible && sizes.isCertain(*possible);
    // That a row is as long as what is used of it is the author's word.
    if (!meetsInRows && (!isAlways || conflict.isSparse)) return std::nullopt;

    conflict.crossesRows = !meetsInRows || isFlat;
    conflict.isConditional = (a.domain && b.domain).mentions([&](const Symbol &symbol) {
      return isVarying(symbol) && !isCommon(symbol, moment);
    });
    // isl takes a test such as `i * i == n` for one that any number of iterations may pass.
    const bool isFollowed =
        llvm::all_of(conjunctsOf(a.domain && b.domain),
                     [](const Formula &test) { return isAffineIn(test, isInner); });
    conflict.isCertain = isAlways && isFollowed && !conflict.isSparse && !conflict.isConditional &&
                         !a.isEnd && !b.isEnd && !moment.needsOtherSchedule && !isInDoubt();
    if (!conflict.isCertain && !isAlways && isGuardedByRewrite(*team.construct))
      return std::nullopt;
    if (conflict.isSparse && (isGuardedByRewrite(*team.construct) || isDeclaredDistinct(conflict)))
      return std::nullopt;
    if (!isAlways && possible && hasNames(*possible) && possible->size() < 24)
      conflict.when = plainTextOf(*possible);
    conflict.meets = meets;
    return conflict;
  }

  void measure(Conflict &conflict) {
    if (conflict.moment.kind != Moment::Kind::Iterations || conflict.isSparse) return;
    const Formula &meets = conflict.meets;
    const Loop &loop = *conflict.moment.construct->loops.front();
    Formula lead = context.symbols.twin(loop.turn(), loop.depth) - loop.turn();
    std::optional<Integer> fixed = context.solver.fixedValue(
        today(lead), today(meets && knownAbout(context, execution.nest, meets)));
    if (fixed && *fixed != 0 && abs(*fixed) < INT32_MAX)
      conflict.distance = static_cast<int64_t>(*fixed);
  }

  bool isDeclaredDistinct(const Conflict &conflict) const {
    const Stmt *loop = conflict.directive().statement;
    bool isDeclared = false;
    forEachExpr(*conflict.write().place, [&](const Expr &part) {
      isDeclared |= loop && part.variable &&
                    assumptionOn(*loop, Assumption::Kind::Distinct, part.variable->name);
    });
    return isDeclared;
  }

  /// Whether something that is not described might put the accesses in order.
  bool isInDoubt() {
    if (!doubt)
      doubt = exclusion.hasOwnOrder() ||
              llvm::any_of(execution.eventsOf(*team.construct),
                           [](const Event &event) { return event.kind == Event::Kind::Lost; });
    return *doubt;
  }

  const Subject &subject;
  Context &context;
  const Execution &execution;
  Team team;
  Pairs pairs;
  Exclusion exclusion;
  Timing timing;
  std::optional<bool> doubt;
  size_t effort = 0;
  std::map<const Symbol *, const Symbol *> parameters;
};

} // namespace

std::vector<Conflict> conflictsIn(const Subject &subject, Pairs pairs) {
  std::vector<Conflict> conflicts;
  for (const Construct &construct : llvm::reverse(subject.execution.constructs))
    for (const Team &team : teamsOf(subject.execution, construct))
      if (!usesOtherLocks(subject.execution, construct))
        Finder(subject, team, pairs).addTo(conflicts);
  return conflicts;
}

bool isGenerator(const Type &type) {
  return type.isLibrary && llvm::StringRef(type.identity).split('<').first.ends_with("_engine");
}

const Construct &Conflict::construct() const {
  if (moment.construct) return *moment.construct;
  return *outermost;
}

const Directive &Conflict::directive() const { return *construct().directive; }

std::string Conflict::name() const { return nameOf(write()); }

std::vector<Note> Conflict::notes() const {
  std::vector<Note> all;
  if (first->place == second->place) {
    addNotes(all, write());
    return all;
  }
  std::string apart;
  if (distance)
    apart = ", " + std::to_string(std::abs(*distance)) +
            (std::abs(*distance) == 1 ? " iteration" : " iterations") +
            (*distance > 0 ? " later" : " earlier");
  addNotes(all, *first);
  addNotes(all, *second, apart);
  return all;
}

} // namespace pwadvise::check
