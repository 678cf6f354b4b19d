#pragma once

#include "restructure/Change.h"

namespace pwadvise::restructure {

/// How the text of a restructured program came from the user's.
class History {
public:
  /// One change that was made. Its spans are in the user's files.
  struct Step {
    const Step *parent; ///< The one that wrote the loop which it changed.
    std::string key;    ///< The same if the same loop is changed on another attempt.
    std::vector<std::string> transforms;
    std::vector<Span> keywords; ///< Of the loops that were transformed.
    std::string purpose;
    bool hasInnerLoops;
  };

  explicit History(const Program &original) : original(&original) {}

  /// Makes `replacements`, which are in the latest text, and returns their steps.
  std::vector<const Step *> record(const std::vector<Replacement> &replacements);

  /// The place in the user's text of one in the latest. It is not exact if the text is new.
  Span originOf(Span span) const;
  /// The step that wrote the loop, then the one that it built on, and so on.
  std::vector<const Step *> writersOf(const Stmt &loop) const;
  /// Those of them for which it lies in no other loop that they wrote, nor in a fallback.
  std::vector<const Step *> outermostWritersOf(const Stmt &loop) const;
  std::string keyOf(const Stmt &loop) const;
  /// The edits of one of the user's files that give the latest text.
  std::vector<Edit> editsOf(const SourceFile &file) const;

  std::list<Step> steps;

private:
  struct Byte {
    Span origin;
    const Step *step = nullptr;
  };
  struct File {
    std::vector<Edit> edits;
    std::vector<Byte> bytes;
  };
  /// What one round does to a file.
  struct Batch {
    std::vector<Edit> edits;
    std::map<unsigned, std::pair<const Replacement *, const Step *>> sources; ///< By their offsets.
    bool hasSupport = false;
  };

  Byte byteAt(const SourceFile &file, unsigned offset) const;
  void apply(const SourceFile &file, const Batch &batch);

  const Program *original;
  std::map<std::string, File> files; ///< Those that have changed, by path.
};

/// Null if the program has no such file.
const SourceFile *fileAt(const std::string &path, const Program &program);

/// The file with the same path in another version of the program.
inline const SourceFile *counterpartOf(const SourceFile &file, const Program &program) {
  return fileAt(file.path, program);
}

} // namespace pwadvise::restructure
