#pragma once

#include "restructure/Change.h"

#include "llvm/ADT/BitVector.h"

namespace pwadvise::restructure {

/// What holds the statements of a loop's body together. They are numbered in the order of the text.
struct Ties {
  /// A number that one statement reads and others write. In a loop of its own, the reader would get
  /// it from an array.
  struct Flow {
    const Variable *variable;
    std::vector<size_t> writers; ///< They stay in one loop.
    size_t reader;
    bool isAlwaysSet; ///< No iteration passes on what an earlier one set.
  };

  /// What must be tested if the loop of `later` is to come before that of `earlier`.
  struct Proviso {
    size_t earlier;
    size_t later;
    analysis::Requirement requirement;
  };

  std::vector<const Stmt *> statements;
  /// For each, the statements whose loops cannot come before its own. This is transitive.
  std::vector<llvm::BitVector> precedes;
  /// Those that only compute temporaries from what no iteration changes. Any loop can repeat them,
  /// so nothing is tied to them.
  llvm::BitVector repeatable;
  std::vector<Flow> flows;
  std::vector<Proviso> provisos;

  /// The statement that makes `access`; the header's come after the last.
  size_t ownerOf(const analysis::Access &access) const;
  /// Adds the repeatable statements that `chosen` needs.
  void complete(llvm::BitVector &chosen) const;
};

/// Without `allowsFlows`, statements that share a number are tied together.
std::optional<Ties> tiesOf(const Subject &subject, bool allowsFlows);

} // namespace pwadvise::restructure
