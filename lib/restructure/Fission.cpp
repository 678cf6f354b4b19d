#include "restructure/Ties.h"

#include "analysis/FormulaText.h"
#include "patterns/Recognisers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::restructure {
namespace {

using namespace analysis;
using llvm::BitVector;
using llvm::formatv;

/// Less arithmetic than this is quicker than to store its result, or its operand, in an array.
constexpr double FewestOperations = 3;

/// The statements of one of the new loops, without those that it repeats.
struct Part {
  enum class Kind {
    Sequential,
    Parallel,
    Nest, ///< A loop that is kept apart, so that it comes to be perfectly nested in the root.
  };
  BitVector statements;
  Kind kind;
};

unsigned depthOf(const Stmt &stmt) {
  unsigned depth = 0;
  for (const Stmt *part : substatementsOf(stmt)) depth = std::max(depth, depthOf(*part));
  return depth + stmt.isLoop();
}

/// To store a variable is none, whatever the subscript: passing it to another loop is a store too.
double workIn(const Stmt &stmt) {
  if (depthOf(stmt) > 0) return FewestOperations;
  bool onlyStores = stmt.is(Stmt::Kind::Expression) &&
                    stmt.expr->is(Expr::Kind::Assign, Operator::None) &&
                    loadedVariable(withoutConversions((*stmt.expr)[1]));
  return onlyStores ? 0 : plan::operationsIn(stmt);
}

/// Decides which statements go together, and in which order.
class Divider {
public:
  Divider(const Subject &subject, const Ties &ties)
      : subject(subject), nest(subject.nest()), ties(ties) {}

  /// None unless one of them would gain by it.
  std::vector<Part> divide() const {
    std::vector<Part> parts = cycles();
    if (subject.verdict.obstacle && patterns::decidesOnFloats(nest) &&
        llvm::any_of(parts, [&](const Part &part) { return passesOnRounding(part); }))
      return {};
    parts = merged(parts);
    for (Part &part : parts)
      if (part.kind == Part::Kind::Parallel && subject.verdict.obstacle &&
          !isWorthwhile(part, parts))
        part.kind = Part::Kind::Sequential;
    parts = merged(parts);

    unsigned deepest = depthOf(*subject.loop().body);
    auto isDeepest = [&](const Part &part) {
      return llvm::any_of(part.statements.set_bits(),
                          [&](size_t at) { return depthOf(*ties.statements[at]) == deepest; });
    };
    auto gains = [&](const Part &part) {
      return part.kind == Part::Kind::Nest ||
             (part.kind == Part::Kind::Parallel && subject.verdict.obstacle);
    };
    // A loop that is parallel already is split only if all of its heaviest work gains.
    auto heaviest = llvm::make_filter_range(parts, isDeepest);
    bool isWanted =
        subject.verdict.obstacle ? llvm::any_of(heaviest, gains) : llvm::all_of(heaviest, gains);
    return isWanted && parts.size() > 1 ? parts : std::vector<Part>();
  }

private:
  /// The smallest parts there can be.
  std::vector<Part> cycles() const {
    std::vector<Part> parts;
    for (BitVector left = BitVector(ties.repeatable).flip(); left.any();) {
      size_t first = left.find_first();
      BitVector cycle(left.size());
      for (size_t other : ties.precedes[first].set_bits())
        cycle[other] = ties.precedes[other][first];
      left.reset(cycle);
      parts.push_back({cycle, isNest(cycle)       ? Part::Kind::Nest
                              : isParallel(cycle) ? Part::Kind::Parallel
                                                  : Part::Kind::Sequential});
    }
    return parts;
  }

  /// The parts in an order that keeps their ties, with as many joined as lose nothing by it.
  std::vector<Part> merged(std::vector<Part> waiting) const {
    auto isReady = [&](const Part &part) {
      return llvm::all_of(waiting, [&](const Part &other) {
        return &other == &part || llvm::none_of(other.statements.set_bits(), [&](size_t at) {
          return ties.precedes[at].anyCommon(part.statements);
        });
      });
    };
    std::vector<Part> done;
    auto joins = [&](const Part &part) {
      if (done.empty() || part.kind != done.back().kind || part.kind == Part::Kind::Nest ||
          !isReady(part))
        return false;
      if (part.kind == Part::Kind::Sequential || !subject.verdict.obstacle) return true;
      // The first pass of a scan could not see what comes before it in the same loop.
      auto both = parallelismOf(BitVector(part.statements) |= done.back().statements);
      auto own = parallelismOf(part.statements);
      return both && own && both->scans.size() <= 1 && own->scans.empty();
    };
    while (!waiting.empty()) {
      auto next = llvm::find_if(waiting, joins);
      if (next != waiting.end())
        done.back().statements |= next->statements;
      else
        done.push_back(*(next = llvm::find_if(waiting, isReady)));
      waiting.erase(next);
    }
    return done;
  }

  /// Whether other parts would get values from it that are rounded differently.
  bool passesOnRounding(const Part &part) const {
    patterns::Options strict = subject.options.patterns;
    strict.keepsFloatingPointOrder = true;
    return part.kind == Part::Kind::Parallel &&
           ties.precedes[part.statements.find_first()] != part.statements &&
           !parallelismOf(part.statements, strict);
  }

  bool isParallel(const BitVector &statements) const {
    return !subject.verdict.obstacle || parallelismOf(statements);
  }

  std::optional<patterns::Parallelism>
  parallelismOf(BitVector statements, std::optional<patterns::Options> options = {}) const {
    ties.complete(statements);
    auto isIncluded = [&](const Access &access) {
      size_t owner = ties.ownerOf(access);
      return owner == statements.size() ||
             (statements[owner] && llvm::none_of(ties.flows, [&](const Ties::Flow &flow) {
                return flow.variable == access.base.object && !statements[flow.writers.front()];
              }));
    };
    OrObstacle<patterns::Parallelism> own = patterns::parallelismOf(
        subject.context, nest, nest.root(), options.value_or(subject.options.patterns), isIncluded);
    // To be passed on, a value must be known in each iteration, and not only after the last.
    bool isKnown = own && llvm::none_of(ties.flows, [&](const Ties::Flow &flow) {
                     const patterns::Scoped *scoped = own->find(*flow.variable);
                     bool isSummed =
                         scoped && (scoped->sharing == patterns::Scoped::Sharing::Reduction ||
                                    scoped->sharing == patterns::Scoped::Sharing::NoClause);
                     return statements[flow.writers.front()] && !statements[flow.reader] &&
                            !flow.isAlwaysSet && !isSummed;
                   });
    return isKnown ? std::optional(*own) : std::nullopt;
  }

  bool isNest(const BitVector &statements) const {
    const Stmt &stmt = *ties.statements[statements.find_first()];
    if (statements.count() > 1 || !nest.find(stmt)) return false;
    // Fronts or another order may find what the root does not have.
    if (subject.verdict.obstacle)
      return !isParallel(statements) && llvm::any_of(nest.accesses, [&](const Access &access) {
        return access.isWrite && stmt.contains(access.statement) && access.follows(nest.root());
      });
    BitVector needed = statements;
    ties.complete(needed);
    if (needed != statements) return false;
    for (const Loop *loop = nest.find(stmt); loop && subject.isMovable(*loop);
         loop = nest.find(withoutBraces(*loop->stmt->body)))
      if (subject.isLong(*loop) && subject.asForall(*loop)) return true;
    return false;
  }

  /// Whether a parallel part does more work than it takes to keep it apart.
  bool isWorthwhile(const Part &part, llvm::ArrayRef<Part> parts) const {
    double operations = 0;
    for (size_t at : part.statements.set_bits()) operations += workIn(*ties.statements[at]);
    bool isRelayed = false, meetsSequential = false;
    for (const Ties::Flow &flow : ties.flows)
      for (const Part &other : parts) {
        BitVector both = BitVector(part.statements) |= other.statements;
        bool crosses = part.statements[flow.reader] != part.statements[flow.writers.front()] &&
                       both[flow.reader] && both[flow.writers.front()];
        isRelayed |= crosses;
        meetsSequential |= crosses && other.kind == Part::Kind::Sequential;
      }
    bool usesArrays = llvm::any_of(nest.accesses, [&](const Access &access) {
      size_t owner = ties.ownerOf(access);
      return owner < part.statements.size() && part.statements[owner] &&
             access.follows(nest.root());
    });
    return operations >= FewestOperations || (!meetsSequential && (usesArrays || isRelayed));
  }

  const Subject &subject;
  const Nest &nest;
  const Ties &ties;
};

/// A part with the statements that it repeats, and the new ones.
struct NewLoop {
  BitVector statements;
  emit::Lines preamble;
  std::map<size_t, emit::Lines> before, after; ///< Each statement.
};

/// Carries the numbers that flow between parts in arrays, one for each value that they take in an
/// iteration.
void addRelays(const Subject &subject, const Ties &ties, std::vector<NewLoop> &loops,
               Change &change) {
  const Loop &root = subject.nest().root();
  auto loopOf = [&](size_t at) -> NewLoop & {
    return *llvm::find_if(loops, [&](const NewLoop &loop) { return loop.statements[at]; });
  };
  Formula turns = root.turns();
  if (!subject.context.solver.implies(knownAbout(subject.context, subject.nest(), turns),
                                      lessEqual(0, turns)) &&
      !today(less(0, turns)).isTrue())
    turns = maximum(turns, 0);
  std::vector<std::string> names;
  std::map<std::pair<const Variable *, size_t>, std::string> arrays; // By the writers before.
  std::map<std::pair<const Variable *, const NewLoop *>, std::string> loaded;
  for (const auto &[variable, writers, reader, isAlwaysSet] : ties.flows) {
    NewLoop &from = loopOf(writers.front()), &to = loopOf(reader);
    if (&from == &to) continue;
    size_t version = llvm::lower_bound(writers, reader) - writers.begin();
    std::string &array = arrays[{variable, version}],
                type = nameOf(*variable->type, subject.file());
    if (array.empty()) {
      array = names.emplace_back(unusedName(subject.file(), variable->name + "_of", names));
      change.buffers.push_back({type, array, turns + 1});
      // Before the first writer, the value is that of the iteration before.
      bool isCarried = version == 0;
      if (isCarried && !root.stmt->contains(variable->declaration))
        from.preamble.push_back(formatv("{0}[0] = {1};", array, variable->name));
      from.after[isCarried ? writers.back() : writers[version - 1]].push_back(
          formatv("{0}[{1}] = {2};", array, textOf(root.turn() + isCarried), variable->name));
    }
    std::string last = std::exchange(loaded[{variable, &to}], array);
    bool isDeclared = !last.empty() || llvm::any_of(to.statements.set_bits(), [&](size_t at) {
      return ties.statements[at]->contains(variable->declaration);
    });
    if (last != array)
      to.before[reader].push_back(formatv("{0}{1} = {2}[{3}];", isDeclared ? "" : type + " ",
                                          variable->name, array, textOf(root.turn())));
  }
  if (!arrays.empty()) change.transforms.emplace_back("scalar-expansion");
}

/// Each statement takes along the comments above it and the one that ends its line.
void print(emit::Printer &out, const Stmt &root, const std::vector<NewLoop> &loops) {
  const std::vector<const Stmt *> &statements = root.body->children;
  std::vector<unsigned> cuts = {root.header.end};
  for (const Stmt *stmt : llvm::drop_end(statements))
    cuts.push_back(emit::Layout(*stmt).endOfComment());
  cuts.push_back(root.span.end);
  BitVector printed(statements.size());
  for (NewLoop loop : loops) {
    out.lines(loop.preamble);
    out.openLike(root, /*hasBraces=*/true);
    for (size_t at : loop.statements.set_bits()) {
      out.lines(loop.before[at]);
      if (printed[at])
        out.copy(statements[at]->span);
      else
        out.copyFromBody(root, cuts[at], cuts[at + 1]);
      out.lines(loop.after[at]);
    }
    out.close();
    printed |= loop.statements;
  }
}

} // namespace

std::optional<Change> fissionOf(const Subject &subject) {
  const patterns::Verdict &verdict = subject.verdict;
  if (!verdict.obstacle &&
      (!verdict.parallelism.isForall() || directlyNestedLoops(subject.loop()).empty()))
    return std::nullopt;
  std::optional<Ties> ties = tiesOf(subject, /*allowsFlows=*/verdict.obstacle.has_value());
  std::vector<Part> parts = ties ? Divider(subject, *ties).divide() : std::vector<Part>();
  if (parts.empty()) return std::nullopt;

  Change change{.transforms = {"fission"},
                .loops = {&subject.loop()},
                .purpose = formatv("one loop split into {0}", parts.size())};
  std::vector<NewLoop> loops;
  std::vector<size_t> places(ties->statements.size());
  BitVector unused = ties->repeatable;
  for (const Part &part : parts) {
    for (size_t at : part.statements.set_bits()) places[at] = loops.size();
    ties->complete(loops.emplace_back(part.statements).statements);
    unused.reset(loops.back().statements);
  }
  ties->complete(loops.front().statements |= unused);
  for (const auto &[earlier, later, requirement] : ties->provisos)
    if (places[later] < places[earlier]) change.requirements.push_back(requirement);
  addRelays(subject, *ties, loops, change);
  change.print = [&root = subject.loop(), loops](emit::Printer &out) { print(out, root, loops); };
  return change;
}

} // namespace pwadvise::restructure
