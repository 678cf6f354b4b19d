#pragma once

#include "model/Program.h"

#include "llvm/ADT/ArrayRef.h"

namespace pwadvise::instrument {

/// The names, numbers and signs of a file, without its comments and its preprocessor's lines. Two
/// statements with the same words differ at most in layout and directives.
class Words {
public:
  explicit Words(const SourceFile &file);

  llvm::ArrayRef<std::string_view> of(Span span) const;

private:
  const SourceFile &file;
  std::vector<std::string_view> words;
};

} // namespace pwadvise::instrument
