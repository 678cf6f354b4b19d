#pragma once

#include "validate/Outcome.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <string>

namespace pwadvise::validate {

/// Thrown when validation ends before there is anything to compare.
struct Stop {
  Verdict verdict;
  std::string summary;
  std::string log;
};

/// Runs `work`, and turns a `Stop` or an error of the system into the outcome.
///
/// Meanwhile SIGINT and its like are held back, so that child processes and scratch folders are
/// removed as the stack unwinds. The signal is delivered afterwards.
Outcome guarded(llvm::function_ref<Outcome()> work);

/// Runs one part of guarded work, whose `Stop` is to end only that part, unless it is for a signal.
Outcome caught(llvm::function_ref<Outcome()> part);

/// Whether a signal is being held back. Whoever waits must look, and throw `Stop`.
bool interrupted();
void throwIfInterrupted();

} // namespace pwadvise::validate
