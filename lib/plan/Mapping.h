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

/// The band's loops on up to three dimensions of a CUDA grid:
///
///   for (int i : pw::y(1, n - 2))
///     for (int j : pw::x(0, i + 1)) ...
struct Grid {
  struct Dimension {
    std::vector<size_t> loops; ///< Places in the band. Several share one counter.
    analysis::Formula size;    ///< The iterations that they have together.
  };
  std::vector<Dimension> dimensions; ///< From the outermost.
  size_t along = 0;                  ///< The one that is x. The innermost of the others is y.
  int64_t rows = 1;                  ///< The neighbours along y that one thread takes.
  std::optional<Bins> bins;
  /// Even with totals, it has a thread for each strip. Memory bounds the number of their parts.
  bool isWhole = false;
  bool isSloped = false; ///< Some ranges depend on counters, and their sizes are only estimates.
};

/// A band of two loops around a third, as in a product of matrices. A block takes a square of the
/// band, each of its threads keeps several points in registers, and what the points of a row or of
/// a column all read goes through shared memory, for `Depth` turns of the third loop at a time.
struct Product {
  static constexpr int64_t Side = 16, Points = 4, Depth = 16; ///< Threads, and points of each.

  struct Operand {
    std::vector<const Expr *> places; ///< All alike.
    std::string name;
    size_t axis;  ///< The one of the band's loops that picks it.
    bool isAlong; ///< Its neighbours in memory are those of the third loop.
  };
  Header inner;
  std::vector<Header> box; ///< The band's loops, widened to a rectangle.
  std::vector<Operand> operands;
  std::vector<const Variable *>
      carried; ///< What a point keeps from one part of its body to the next.
};

/// An inner loop whose iterations the threads of a `Group` take in turn.
struct SharedLoop {
  const Stmt *loop;
  const Variable *counter;
  const Expr *first, *bound;
  Operator test;
  analysis::Integer step;
  std::vector<patterns::Scoped> totals; ///< Those that the iteration goes on to use.
};

/// CUDA threads that run one iteration together. All run all of it, with variables of their own,
/// except that they share some loops and leave the other writes to memory to their leader.
struct Group {
  int64_t threads; ///< A part of a warp, or a whole block.
  std::vector<SharedLoop> loops;
  std::vector<const Stmt *> leaders;
  bool synchronises = false; ///< Some of them read what others write.
};

/// How the iterations of a band reach the threads of a device, in one launch, where a directive on
/// the loops as they are would be slower.
struct Mapping {
  std::vector<Header> band;
  bool isNarrow = false; ///< Its points can be counted in 32 bits.
  std::variant<Strips, Strides, Lanes, Bins, Staging, Parts, Grid, Product> form;
};

/// The points of a column that one thread takes together.
int64_t rowsOf(const Mapping &mapping);

/// Null if it has none.
const Bins *binsIn(const Mapping &mapping);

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

/// An element that an inner loop updates or rereads, and that is kept in a variable meanwhile.
struct Accumulator {
  const Stmt *loop;
  const Variable *variable;
  std::vector<const Expr *> places;
  analysis::Formula existsIf = 1;
  bool isWritten = true;
};

inline constexpr int64_t WarpThreads = 32;

} // namespace pwadvise::plan
