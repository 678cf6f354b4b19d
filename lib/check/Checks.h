#pragma once

#include "check/Check.h"
#include "check/Conflict.h"
#include "check/Traffic.h"

namespace pwadvise::check {

/// What a check looks at, and where it says what it has found.
struct Subject {
  analysis::Context &context;
  const analysis::Execution &execution;
  const Options &options;
  std::vector<Diagnostic> &found;

  /// It is an error if it is certain, and else a warning.
  Diagnostic &report(std::string id, bool isCertain, Span span, std::string message) const;
  void remark(Span span, const std::string &why, std::vector<Note> notes = {}) const;
};

// Each of these says whether the conflict is of its kind, and reports it if so.
bool checkReductionLevel(const Subject &subject, const Conflict &conflict);
bool checkNowait(const Subject &subject, const Conflict &conflict);
bool checkTask(const Subject &subject, const Conflict &conflict);
bool checkStaticState(const Subject &subject, const Conflict &conflict);
bool checkReduction(const Subject &subject, const Conflict &conflict);
bool checkShared(const Subject &subject, const Conflict &conflict);
bool checkRegion(const Subject &subject, const Conflict &conflict);
bool checkDependence(const Subject &subject, const Conflict &conflict);

// These look at one construct, whoever calls its function.
void checkFirstPrivate(const Subject &subject, const analysis::Construct &construct);
void checkLastPrivate(const Subject &subject, const analysis::Construct &construct);
void checkPrivate(const Subject &subject, const analysis::Construct &construct);
void checkOperator(const Subject &subject, const analysis::Construct &construct);
void checkHiddenState(const Subject &subject, const analysis::Construct &construct);
void checkOverlap(const Subject &subject, const analysis::Construct &construct);
void checkScalarResult(const Subject &subject, const analysis::Construct &construct);
void checkRoutines(const Subject &subject, const analysis::Construct &construct);
void checkTeams(const Subject &subject, const analysis::Construct &construct);
void checkWorksharing(const Subject &subject, const analysis::Construct &construct);
void checkCollapse(const Subject &subject, const analysis::Construct &construct);
void checkStride(const Subject &subject, const analysis::Construct &construct);

/// This looks at all that one statement does, with or without a directive.
void checkBounds(const Subject &subject);

// These look at how data moves through a whole program.
void checkContiguity(const Subject &subject, const Traffic &traffic);
void checkRangesGiven(const Subject &subject, const Traffic &traffic);
void checkDeepCopies(const Subject &subject, const Traffic &traffic);
void checkShortRanges(const Subject &subject, const Traffic &traffic);
void checkLongRanges(const Subject &subject, const Traffic &traffic);
void checkDirections(const Subject &subject, const Traffic &traffic);
void checkHoles(const Subject &subject, const Traffic &traffic);
void checkStaleData(const Subject &subject, const Traffic &traffic);
void checkPairing(const Subject &subject, const Traffic &traffic);
void checkPendingWork(const Subject &subject, const Traffic &traffic);
void checkNeedlessRanges(const Subject &subject, const Traffic &traffic);
void checkUnusedMappings(const Subject &subject, const Traffic &traffic);
void checkRepeatedCopies(const Subject &subject, const Traffic &traffic);

/// Remarks on what the checks above have passed over.
void remarkOnGaps(const Subject &subject, const analysis::Construct &construct);
void remarkOnGaps(const Subject &subject, const Traffic &traffic);

} // namespace pwadvise::check
