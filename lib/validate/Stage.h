#pragma once

#include "validate/Job.h"
#include "validate/Manifest.h"

namespace pwadvise::validate {

/// The folder in which programs run, which is made afresh for each run and has the same path in
/// all.
///
/// A lone program runs in a stand-in for the current folder. One that the user's own build made is
/// a folder of products, and runs by the user's command in a copy of the project's files.
class Stage {
public:
  Stage(const Path &bundle, const Manifest &manifest, Path root)
      : bundle(bundle), manifest(manifest), root(std::move(root)) {}

  /// Lays the folder out, and makes `job` start `program` there, by way of `tool` if there is one.
  void set(Job &job, const Path &program, const std::vector<std::string> &tool);

  /// The contents of those of the `--compare` files that the last run wrote.
  std::map<std::string, std::string> writtenFiles() const;

private:
  void setProgram(Job &job, const Path &program, const std::vector<std::string> &tool);
  void setProject(Job &job, const Path &products, const std::vector<std::string> &tool);
  void prepareOutput(const std::string &name) const;

  const Path bundle;
  const Manifest &manifest;
  const Path root;
  Path directory;
};

} // namespace pwadvise::validate
