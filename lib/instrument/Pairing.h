#pragma once

#include "instrument/Pragmas.h"
#include "instrument/Words.h"

namespace pwadvise::instrument {

/// One version of a file.
struct Side {
  Side(const Program &program, const SourceFile &file)
      : program(program), file(file), words(file), pragmas(program, file) {}

  const Program &program;
  const SourceFile &file;
  const Words words;
  const Pragmas pragmas;
  std::vector<SourceFile> companions; ///< Those of the whole program.

  /// Its own, and those of the CUDA kernels that it launches.
  std::vector<std::string_view> wordsRunBy(const Stmt &stmt) const;
};

/// Some statements of the original, and those that have taken their place. Each list is of
/// neighbours, and the second holds a launch.
struct Pair {
  std::vector<const Stmt *> originals; ///< Empty if nothing in the original is like them.
  std::vector<const Stmt *> replacements;
};

/// Finds the smallest such pairs, in the order of the text. It goes by likeness alone, so it serves
/// for a version that the user has edited as well as for a rewrite.
std::vector<Pair> pairsOf(const Side &original, const Side &rewritten);

} // namespace pwadvise::instrument
