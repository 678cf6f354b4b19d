#pragma once

#include "validate/Hardware.h"
#include "validate/Request.h"

namespace pwadvise::validate {

/// How a tiny program fared with one compiler, programming model and place.
struct Sample {
  std::string model;
  Place place = Place::Gpu;
  Outcome outcome; ///< `Verdict::Bundled` if it was built for a GPU and there is none.
};

/// Something that validation uses, and where it is. The cure is for when it is missing.
struct Found {
  std::string name;
  std::optional<Path> path;
  std::string cure;
};

struct CompilerHealth {
  Found found;
  std::string version;
  std::vector<Sample> samples;
};

/// A way in which this machine's set-up is known to mislead.
struct Trap {
  std::string id;
  std::string problem;
  std::string cure;
};

/// What `--doctor` finds.
struct Diagnosis {
  std::string processor;
  std::vector<Gpu> gpus;
  std::vector<CompilerHealth> compilers;
  std::vector<Found> runtimes;
  std::vector<Trap> traps;
};

/// Examines the compilers that `request` chooses, and the devices behind its launcher.
Diagnosis diagnose(const Request &request);

/// 0 if some compiler ran its tiny program, otherwise 3.
int exitStatus(const Diagnosis &diagnosis);

std::string toText(const Diagnosis &diagnosis);

/// The value of the report's key "doctor".
nlohmann::ordered_json toJson(const Diagnosis &diagnosis);

} // namespace pwadvise::validate
