#pragma once

#include "analysis/Estimate.h"
#include "plan/Kernel.h"

namespace pwadvise::plan {

/// What things take. The defaults are those of an H100 and its host; docs/data.md has more.
struct Machine {
  double launchUs = 28;
  double reductionUs = 100; ///< More, for a launch with a reduction.
  double frontUs = 1;       ///< One front inside the tiles of a wavefront.
  double copyUs = 10;
  double copyGbs = 6;
  double deviceGbs = 1300;
  double deviceGops = 1000;
  double threadGops = 0.2; ///< One thread of the device.
  double hostGbs = 10;
  double hostGops = 3;
  double forkUs = 3;
  double cores = 8;
  double steps = 100; ///< Of a time loop whose count is not known.
};

/// The figures for a model.
Machine machineFor(Target target);

/// One run of a kernel, in seconds.
struct Cost {
  analysis::Estimate sequential;
  analysis::Estimate parallel; ///< With its launch, but without copies.
  analysis::Estimate width;    ///< The number of iterations that can run at once.
};

/// Of an inner loop whose count only the data can tell.
inline constexpr double InnerTurns = 16;

/// The iterations of one run of `loop`. What only the data can tell is as measured, or `guess`.
analysis::Estimate turnsOf(analysis::Context &context, const analysis::Nest &nest,
                           const analysis::Loop &loop, double guess);

/// The arithmetic of one node, in additions, without that of its operands or of a callee in view.
double operationsOf(const Expr &node);

/// The arithmetic of one iteration, in additions, without that of the loops inside it.
double operationsIn(const Stmt &stmt, unsigned depth = 0);

Cost costOf(analysis::Context &context, const analysis::Nest &nest, const Kernel &kernel,
            const Machine &machine);

analysis::Estimate bytesOf(analysis::Context &context, const analysis::Nest &nest,
                           const analysis::Footprint &section);

analysis::Estimate copyTimeOf(const analysis::Estimate &bytes, Transfer::Direction direction,
                              const Machine &machine);

/// How often something in `loop` happens for each run of the nest. `reach` is its domain.
analysis::Estimate frequencyOf(analysis::Context &context, const analysis::Nest &nest,
                               const analysis::Loop *loop, const analysis::Formula &reach,
                               const Machine &machine);

enum class Payoff { Never, Sometimes, Always };

/// For which of the sizes that fit in memory `gain` is positive.
Payoff payoffOf(analysis::Context &context, const Stmt &at, const analysis::Estimate &gain,
                const analysis::Estimate &bytes);

} // namespace pwadvise::plan
