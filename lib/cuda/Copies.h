#pragma once

#include "cuda/Pieces.h"
#include "cuda/Types.h"

#include "llvm/ADT/MapVector.h"

namespace pwadvise::cuda {

/// Makes copies of the user's declarations that suit one file's kernels.
class Copier {
public:
  Copier(const Program &program, const std::vector<const plan::Kernel *> &kernels);

  /// The functions that kernels run as they are written, and which kernels do.
  const llvm::MapVector<const Function *, Users> &callees() const { return callers; }

  /// Notes new code, which may have a name for a type that has none.
  void noteMentions(const std::string &code) { mentioned.merge(wordsIn(code)); }

  /// Of a function that no kernel can need, it has no text.
  Piece copyOf(const Declaration &declaration, const Contents &unit) const;
  std::string headOf(const plan::Variant &variant, const Types &types) const;
  std::string bodyOf(const plan::Variant &variant, const Types &types) const;

private:
  Users usersOf(const Declaration &function) const;
  void addAtomics(Span span, std::vector<Edit> &edits) const;
  void mark(const Declaration &function, std::vector<Edit> &edits) const;
  void trim(const Declaration &type, const Contents &unit, std::vector<Edit> &edits) const;
  bool isKept(const Declaration &method) const;
  bool hasKernelInside(const Declaration &type) const;

  const Program &program;
  const std::vector<const plan::Kernel *> &kernels;
  llvm::MapVector<const Function *, Users> callers;
  std::set<std::string> mentioned;
};

} // namespace pwadvise::cuda
