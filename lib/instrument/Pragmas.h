#pragma once

#include "model/Diagnostic.h"
#include "model/Program.h"

namespace pwadvise::instrument {

using Pragma = PreprocessorLine;

/// The OpenMP and OpenACC directives of one file, and the calls that stand for them in CUDA.
class Pragmas {
public:
  Pragmas(const Program &program, const SourceFile &file);

  /// Whether a directive makes this very statement run in parallel, or on a device.
  bool isLaunched(const Stmt &stmt) const { return launched.contains(stmt.span.begin); }
  /// Whether that is so of it or of a statement inside it.
  bool holdsLaunch(const Stmt &stmt) const;

  /// Whether it is a block that only names some data and updates that.
  bool onlyUpdates(const Stmt &stmt) const;

  /// Whether it only calls the functions that move CUDA's data.
  static bool onlyMoves(const Stmt &stmt);
  /// The names of the launchers that are called in `span`.
  std::vector<std::string> launchersIn(Span span) const;

  std::vector<const Pragma *> in(Span span) const;
  /// From the directives that govern `first` to the updates that follow `last`.
  Span around(const Stmt &first, const Stmt &last) const;

  /// Makes each kernel a loop for the host's threads. The race detector can miss that teams have
  /// ended, and in a kernel Clang hides a missing `private` that other compilers would not.
  std::vector<Edit> withoutTeams() const;
  /// Puts the macro of fence-calls.h in the place of each `atomic`.
  std::vector<Edit> withLocks() const;

private:
  /// Those with no statement's start or end between them and `offset`.
  std::vector<const Pragma *> before(unsigned offset) const;
  std::vector<const Pragma *> after(unsigned offset) const;

  const SourceFile &file;
  std::vector<const Pragma *> all;
  std::set<unsigned> starts, bounds; ///< Of statements.
  std::set<unsigned> launched;
  std::map<unsigned, std::string> launchers; ///< By the places of their calls.
};

/// Elements of an array or pointer, as a clause spells them.
struct Section {
  std::string name, first, length; ///< The last two are empty for a whole variable.
};

/// What the directive copies from the device without having copied it there.
std::vector<Section> outputsOf(const Pragma &pragma);

bool hasWord(const Pragma &pragma, std::initializer_list<std::string_view> words);

} // namespace pwadvise::instrument
