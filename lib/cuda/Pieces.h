// The C++ that a companion may hold, piece by piece.

#pragma once

#include "plan/Kernel.h"

namespace pwadvise::cuda {

/// Some kernels, by their places in the companion's list.
using Users = std::set<size_t>;

/// A kernel, or a declaration that has been made fit for a device.
struct Piece {
  Span origin; ///< It stands where this begins, among the user's macros, and has its `#` lines.
  std::string text;
  std::vector<std::string> namespaces;
  std::vector<std::string> names; ///< A kernel needs it if its other pieces mention one of these,
  Users users;                    ///< and these need it anyway.
  bool isSoughtByName = true;     ///< Or only the users need it, as with one of some overloads.
  std::optional<size_t> owner;    ///< The only kernel that can see it.
};

/// The pieces of one translation unit.
struct UnitPieces {
  const Contents *unit;
  std::vector<Piece> pieces;
};

/// For the kernels of one file. The units of callees come before the kernels' own.
std::vector<UnitPieces> piecesFor(const Program &program,
                                  const std::vector<const plan::Kernel *> &kernels,
                                  bool checksLayouts);

} // namespace pwadvise::cuda
