#pragma once

#include "model/Program.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Basic/SourceManager.h"

namespace pwadvise::frontend {

/// Turns the locations of one translation unit into spans of the program's files.
class Locations {
public:
  Locations(Program &program, const clang::SourceManager &sources,
            const clang::LangOptions &language)
      : sources(sources), language(language), program(program) {}

  /// The file, which is added to the program on first use. Null for the compiler's own buffers.
  SourceFile *fileOf(clang::FileID id);

  /// Those that `fileOf` has given.
  std::vector<SourceFile *> filesSeen() const;

  /// The bytes from the first token of `tokens` to the end of its last.
  Span spanOf(clang::SourceRange tokens);
  /// The same, with the semicolon that must come next.
  Span spanWithSemicolon(clang::SourceRange tokens);

  bool isInSystemHeader(clang::SourceLocation location) const {
    return sources.isInSystemHeader(sources.getExpansionLoc(location));
  }
  std::string spellingOf(clang::SourceLocation token) const;

  /// The name of the outermost object-like macro that expands to exactly `tokens`, or nothing.
  std::string macroThatIs(clang::SourceRange tokens) const;
  /// Whether `token` comes from an object-like macro that has no parentheses around its body.
  bool isInBareMacro(clang::SourceLocation token) const;

  const clang::SourceManager &sources;
  const clang::LangOptions &language;

private:
  Span spanOf(clang::CharSourceRange characters, bool exact);
  std::vector<clang::SourceLocation> macrosWithEdge(clang::SourceLocation token, bool first) const;

  Program &program;
  llvm::DenseMap<clang::FileID, SourceFile *> files;
};

} // namespace pwadvise::frontend
