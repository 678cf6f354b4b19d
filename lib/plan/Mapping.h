#pragma once

#include "patterns/Parallelism.h"

#include <variant>

namespace pwadvise::plan {

/// A loop whose header gives way to new ones. In turn `t` its counter is `first + t * step`.
struct Header {
  const Stmt *loop;
  const Variable *counter;
  analysis::Formula first;
  analysis::Formula count;
  analysis::Integer step;
};

/// One counter for the whole band, which costs less to take apart than that of `collapse`:
///
///   for (unsigned point = 0; point < points; point++) {
///     const unsigned j_turn = point % j_count, i_from = point / j_count * 4;
///     for (unsigned i_turn = i_from; i_turn < i_end; i_turn++) ...
struct Strips {
  int64_t rows;
};

/// Few threads, each of which strides through the band, since a reduction costs time for each team:
///
///   for (unsigned thread = 0; thread < threads; thread++)
///     for (unsigned point = thread; point < points; point += threads) ...
///
/// As in `Strips`, each of those points may be a column.
struct Strides {
  int64_t rows;
};

/// Neighbouring threads take neighbouring iterations of an inner loop whose range the data gives,
/// such as a row of a sparse matrix.
struct Lanes {
  int64_t count;
  const Stmt *loop;
  const Variable *counter;
  const Expr *first, *end;
};

/// Each team adds to bins of its own, and adds those to the array at the end. Elements beyond its
/// room are updated where they are, so the range of the subscripts need not be known.
struct Bins {
  struct Update {
    const Stmt *statement;
    std::vector<const Expr *> places; ///< Each is `variable[subscript]`, with the same subscript.
  };
  struct Array {
    const Variable *variable;
    std::vector<Update> updates;
    std::string store; ///< Holds the bins of all teams, unless each has them in its own memory.
  };
  std::vector<Array> arrays;
  int64_t room;
  int64_t copies; ///< Neighbouring threads fill different ones, so that they seldom collide.
  analysis::Formula teams;
};

/// Each team copies a tile of large elements in and out word by word, so that neighbouring threads
/// move neighbouring words. In the body, the array's name stands for the tile.
struct Staging {
  struct Array {
    const Variable *variable;
    bool isWritten;
  };
  std::vector<Array> arrays;
  int64_t tile;
};

/// Each team takes a warp's worth of iterations, and each warp a part of their one inner loop.
/// Then the first warp combines the parts, and finishes the iterations.
struct Parts {
  int64_t count;
  Header inner;
  std::vector<patterns::Scoped> totals;
  bool isNarrow; ///< The inner loop's turns can be counted in an `int`.
};

/// How the iterations of a band reach the threads of a device, in one launch, where a directive on
/// the loops as they are would be slower.
struct Mapping {
  std::vector<Header> band;
  bool isNarrow = false; ///< Its points can be counted in 32 bits.
  std::variant<Strips, Strides, Lanes, Bins, Staging, Parts> form;
};

/// The points of a column that one thread takes together.
int64_t rowsOf(const Mapping &mapping);

/// The arrays whose bins have a store.
std::vector<const Bins::Array *> storedBinsOf(const Mapping &mapping);

/// Its name among a report's transforms.
const char *nameOf(const Mapping &mapping);
/// What it does, for a comment.
std::string purposeOf(const Mapping &mapping);

/// The size of a launch. What is zero is left to the runtime.
struct Launch {
  analysis::Formula teams;
  int64_t threads = 0;
};

/// An element that an inner loop updates, and that is kept in a variable meanwhile.
struct Accumulator {
  const Stmt *loop;
  const Variable *variable;
  std::vector<const Expr *> places;
  analysis::Formula existsIf = 1;
};

inline constexpr int64_t WarpThreads = 32;

} // namespace pwadvise::plan
