#pragma once

#include "model/Diagnostic.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace pwadvise::report {

/// Whether `text` is `glob`, in which `*` stands for any run of characters.
bool matchesGlob(llvm::StringRef glob, llvm::StringRef text);

/// A set of ids, such as `-*,race-*,-race-task`. The last glob that matches decides.
class Checks {
public:
  /// A list that begins with a plain glob stands alone. Any other changes what there is.
  void add(llvm::StringRef list);

  bool has(llvm::StringRef id) const;
  /// One that matches no id in the catalogue, and so is misspelt.
  std::optional<std::string> unknownGlob() const;

private:
  std::vector<std::pair<std::string, bool>> globs;
};

/// The `NOLINT`, `NOLINTNEXTLINE`, `NOLINTBEGIN` and `NOLINTEND` comments of a program's files.
class Suppressions {
public:
  /// The comment that suppresses `id` at `place`, if one does.
  std::optional<Span> of(llvm::StringRef id, Span place);

private:
  struct Mark {
    Span comment;
    std::string list;
    Checks ids;
    unsigned firstLine, lastLine;
  };

  static std::vector<Mark> marksIn(const SourceFile &file);

  std::map<const SourceFile *, std::vector<Mark>> marks;
};

/// Drops those that the user does not want to see. The compiler's errors stay.
void keepWanted(std::vector<Diagnostic> &diagnostics, const Checks &checks);

} // namespace pwadvise::report
