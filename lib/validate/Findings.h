// Reads what the program of each check leaves in the folder of findings.

#pragma once

#include "validate/Depth.h"
#include "validate/Files.h"

namespace pwadvise::validate {

/// The contents of the files whose names begin with the check's.
std::vector<std::string> filesOf(Check check, const Path &findings);

/// Gives the regions their records, each made of those of all processes. Fails if there are none.
bool readRecords(const Path &findings, Depth &depth);

/// A defect that a check has seen.
struct Fault {
  std::string description;
  Region *region = nullptr; ///< The one that it is in, if that is known.
  std::string log;
};

std::vector<Fault> readRaces(const Path &findings, std::vector<Region> &regions);
std::vector<Fault> readTrespasses(const Path &findings, std::vector<Region> &regions);
std::vector<Fault> readInvalidAccesses(const Path &findings, std::vector<Region> &regions);

} // namespace pwadvise::validate
