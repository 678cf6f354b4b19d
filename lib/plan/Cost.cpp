#include "plan/Cost.h"

#include "analysis/Facts.h"
#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Kind = Expr::Kind;

constexpr double Micro = 1e-6, Giga = 1e9;
constexpr double ChainFactor = 1.5;

/// What one iteration reads and writes. Neighbouring elements come from the cache.
double bytesIn(const Nest &nest, const Loop &loop) {
  std::map<std::tuple<Base, bool, const Field *>, uint64_t> streams;
  for (const Access &access : nest.accesses)
    if (access.loop == &loop && access.base.depth == 0 &&
        llvm::any_of(access.path, [&](const Step &step) {
          return step.index.mentions(isVarying) || step.index.mentions(*loop.index);
        }))
      streams[{access.base, access.isWrite, access.place->field}] = access.place->type->bytes;
  double bytes = 0;
  for (const auto &[stream, size] : streams) bytes += static_cast<double>(size);
  return bytes;
}

} // namespace

Estimate turnsOf(Context &context, const Nest &nest, const Loop &loop, double guess) {
  const Profile::Counts *counts = loop.isStretch ? nullptr : context.profile.find(*loop.stmt);
  if (counts) guess = counts->turns();
  Estimate turns = loop.counter ? estimateOf(context, nest, loop.turns(), guess) : guess;
  if (counts) fitSizes(context, turns, guess);
  return typical(context, turns) > 0 || !turns.symbols().empty() ? turns : 1;
}

double operationsOf(const Expr &node) {
  constexpr double Division = 8, Function = 40;
  double count = 0;
  if (node.op == Operator::Divide || node.op == Operator::Remainder)
    count = Division;
  else if (node.op != Operator::None)
    count = node.type->isIntegral() || node.type->isPointer() ? 0.25 : 1;
  if (!node.callee || node.callee->body) return count;
  return count + (node.callee->library && !node.callee->library->maySetErrno ? 2 : Function);
}

double operationsIn(const Stmt &stmt, unsigned depth) {
  constexpr unsigned DeepestCall = 8;
  double count = 0;
  if (stmt.expr && !stmt.isLoop())
    forEachExpr(*stmt.expr, [&](const Expr &expr) {
      count += operationsOf(expr);
      if (expr.callee && expr.callee->body && depth < DeepestCall)
        count += operationsIn(*expr.callee->body, depth + 1);
    });
  for (const Stmt *part : substatementsOf(stmt))
    if (!part->isLoop()) count += operationsIn(*part, depth);
  return count;
}

Machine machineFor(Target target) {
  if (target != Target::Cuda) return {};
  return {.launchUs = 4, .reductionUs = 19, .frontUs = 0.5, .deviceGbs = 2600, .deviceGops = 2000};
}

Cost costOf(Context &context, const Nest &nest, const Kernel &kernel, const Machine &machine) {
  bool reduces = llvm::any_of(kernel.levels.front().scoped, [](const patterns::Scoped &each) {
    return each.sharing == patterns::Scoped::Sharing::Reduction;
  });
  const std::optional<Scaffold> &scaffold = kernel.scaffold;
  double passes = kernel.shape.scans.empty() ? 1 : 2;
  Estimate launches = scaffold ? estimateOf(context, nest, scaffold->launches, InnerTurns) : passes;
  Estimate pointsInTurn =
      scaffold ? launches * static_cast<double>(scaffold->pointsInTurn) : passes;
  Estimate latency; // Of the longest chain of work that one thread of the host must do.
  Cost cost{.parallel = launches *
                        (machine.launchUs +
                         (reduces || kernel.shape.blocks > 0 ? machine.reductionUs : 0)) *
                        Micro,
            .width = 1};
  if (scaffold && scaffold->threads > 0)
    cost.parallel = cost.parallel + pointsInTurn * machine.frontUs * Micro;
  std::map<const Loop *, std::pair<Estimate, Estimate>> counts = {
      {nullptr, {1, pointsInTurn}}}; // In all, and by one thread.
  for (const Loop &loop : nest.loops) {
    Estimate turns = turnsOf(context, nest, loop, InnerTurns);
    bool isSpread = llvm::is_contained(kernel.parallelLoops, loop.stmt);
    const auto &[all, own] = counts[&loop] = {counts[loop.parent].first * turns,
                                              counts[loop.parent].second * (isSpread ? 1 : turns)};
    if (isSpread) cost.width = all;
    double operations = 1 + (loop.stmt->body->isLoop() ? 0 : operationsIn(*loop.stmt->body)),
           bytes = bytesIn(nest, loop);
    if (bytes == 0 && !directlyNestedLoops(*loop.stmt).empty() && operations < InnerTurns) continue;
    // Where each point waits for the one before, a core cannot overlap their operations.
    double onHost =
        std::max(bytes / machine.hostGbs,
                 operations / machine.hostGops *
                     (scaffold && kernel.scaffold->pointsInTurn > 1 ? ChainFactor : 1)) /
        Giga;
    cost.sequential = cost.sequential + all * onHost;
    if (scaffold) latency = latency + own * onHost;
    cost.parallel =
        cost.parallel +
        all * (std::max(bytes / machine.deviceGbs, operations / machine.deviceGops) / Giga) +
        own * (operations / machine.threadGops / Giga);
  }
  if (!offloads(kernel.target))
    cost.parallel =
        cost.sequential * (passes / machine.cores) + latency + launches * machine.forkUs * Micro;
  return cost;
}

Estimate bytesOf(Context &context, const Nest &nest, const Footprint &section) {
  const Base &base = section.base;
  const Type *type = base.object ? base.object->type : base.pointer ? base.pointer->type : nullptr;
  if (!type) return 0;
  if (section.isWhole && base.object) return static_cast<double>(type->bytes);
  // A measured range is taken to have an element for each iteration of the outermost loop.
  bool isMeasured = section.length.mentions(
      [](const Symbol &symbol) { return !symbol.variable && !symbol.expr; });
  Estimate bytes = isMeasured ? turnsOf(context, nest, nest.root(), InnerTurns)
                              : estimateOf(context, nest, section.length, InnerTurns);
  for (type = type->element; type->isArray() && type->bytes == 0; type = type->element)
    bytes = bytes * bytes;
  return bytes * static_cast<double>(type->bytes);
}

Estimate copyTimeOf(const Estimate &bytes, Transfer::Direction direction, const Machine &machine) {
  double copies = direction == Transfer::Direction::InOut     ? 2
                  : direction == Transfer::Direction::Neither ? 0
                                                              : 1;
  return (bytes * (1 / machine.copyGbs / Giga) + machine.copyUs * Micro) * copies;
}

Estimate frequencyOf(Context &context, const Nest &nest, const Loop *loop, const Formula &reach,
                     const Machine &machine) {
  Estimate count = 1;
  for (; loop; loop = loop->parent)
    if (loop->isAround) count = count * turnsOf(context, nest, *loop, machine.steps);
  // `t % 100 == 0`
  for (const Formula &part : conjunctsOf(reach)) {
    const Atom *test = part.atom();
    Formula tested =
        test && test->kind == Atom::Kind::Zero ? test->operands[0].terms().back().monomial() : 0;
    const Atom *rest = tested.atom();
    if (rest && rest->kind == Atom::Kind::Remainder)
      count = count * (1 / std::max(1.0, estimateOf(context, nest, rest->operands[1], machine.steps)
                                             .at([&](const Symbol &) { return machine.steps; })));
  }
  return count;
}

Payoff payoffOf(Context &context, const Stmt &at, const Estimate &gain, const Estimate &bytes) {
  constexpr std::array Sizes = {4.0, 100.0, 3e3, 1e5, 1e8};
  constexpr double MostBytes = 64 * Giga;
  constexpr size_t MostVaried = 5;
  std::vector<const Symbol *> symbols = gain.symbols();
  // A size may have a known limit, as the counter of a loop around `at` has.
  std::map<const Symbol *, double> limits;
  for (const Symbol *symbol : symbols) {
    const Formula facts = today(factsAt(context, at, *symbol));
    auto isLimit = [&](double size) {
      return context.solver.implies(facts, lessEqual(*symbol, static_cast<int64_t>(size)));
    };
    limits[symbol] = *std::find_if(Sizes.begin(), Sizes.end() - 1, isLimit);
  }
  size_t points = 1;
  for (size_t count = 0; count < std::min(symbols.size(), MostVaried); ++count)
    points *= Sizes.size();
  bool wins = false, loses = false;
  for (size_t point = 0; point < points; ++point) {
    auto sizeOf = [&](const Symbol &symbol) {
      size_t digits = point;
      for (size_t place = (llvm::find(symbols, &symbol) - symbols.begin()) % MostVaried; place > 0;
           --place)
        digits /= Sizes.size();
      const double size = Sizes.at(digits % Sizes.size());
      return limits.contains(&symbol) ? std::min(size, limits.at(&symbol)) : size;
    };
    // Where a count such as `n - k` is negative, nothing runs.
    if (double size = bytes.at(sizeOf); point == 0 || (size >= 0 && size <= MostBytes))
      (gain.at(sizeOf) > 0 ? wins : loses) = true;
  }
  return !wins ? Payoff::Never : loses ? Payoff::Sometimes : Payoff::Always;
}

} // namespace pwadvise::plan
