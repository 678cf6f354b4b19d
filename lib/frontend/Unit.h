#pragma once

#include "frontend/Frontend.h"
#include "frontend/Linkage.h"

namespace pwadvise::frontend {

/// What Clang has made of one input. To lower it takes a hundredth of the time of a parse.
class Unit {
public:
  /// Compiles. It shares nothing with other units, so each can be made on a thread of its own.
  Unit(const Input &input, const Flags &flags, const Texts &texts, std::optional<Target> target,
       std::optional<Dialect> dialect);
  ~Unit();

  bool failed() const;

  /// Adds its code, or else its errors.
  void addTo(Parsed &parsed, Linkage &linkage) const;

  /// Whether it was compiled from what `texts` now has for its files.
  bool isCurrent(const Texts &texts) const;

  /// Of its tokens. Only for an input that is compiled more than once.
  uint64_t hash() const;

  /// Lets go of what can be read again, and returns roughly the memory that it still holds.
  size_t shrink();

  struct State;

private:
  std::unique_ptr<State> state;
};

} // namespace pwadvise::frontend
