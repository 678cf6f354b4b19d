#pragma once

#include "analysis/Dependence.h"

namespace pwadvise::analysis {

/// Some of the statements of a nest, which can run without the rest and change nothing that lasts.
struct Slice {
  /// Passes a subscript to a macro or a function, if some tests come out as given.
  struct Probe {
    std::string opening; ///< The text before the subscript.
    const Expr *subscript;
    std::vector<std::pair<const Expr *, bool>> tests;
  };

  std::set<const Stmt *> kept; ///< Of a loop or an `if`, only the header; the rest is listed too.
  std::set<const Stmt *> failures;
  /// Reads, and assignments, that the slice makes to a variable of its own instead.
  std::set<const Expr *> redirected;
  std::set<Base> reads;
  std::multimap<const Stmt *, Probe> probes;
  /// Variables from outside the nest that the slice may overwrite, as the nest does.
  std::set<const Variable *> scratch;

  /// A dry run comes before the test for overlap, and a value that the nest would have replaced
  /// could take it outside an array. So no more may be stale than its reads tolerate.
  enum class Data { None, Floats, Any };
  Data stale = Data::None;
  Data tolerated = Data::Any;
};

/// Adds statements to a slice, with all that they depend on. Each step says whether it could, and
/// leaves the slice unusable if not.
class Slicer {
public:
  /// When the slice runs: before the nest's guard, between that and the nest, or after the nest for
  /// the iteration that failed.
  enum class Time { Before, AfterGuard, AfterFailure };

  Slicer(Context &context, const Nest &nest, Slice &slice, Time time = Time::Before);

  /// Probes the outermost subscript of `access`.
  bool probe(const Access &access, const std::string &opening);
  bool keep(const Failure &failure);
  bool keep(const Stmt &stmt);
  /// Whether `read` finds the same value in the slice as in the nest.
  bool seesSameValue(const Access &read);

private:
  bool isScratch(const Variable *variable) const;
  bool reach(const Stmt &stmt);

  bool need(const Expr &expr);
  bool need(const Access &access);
  bool define(const Variable &variable);
  bool isSpoiltBy(const Access &write, const Access &read) const;

  Context &context;
  const Nest &nest;
  const Stmt &root;
  Slice &slice;
  Time time;
  std::vector<std::pair<Base, Accesses>> groups;
  std::set<const Variable *> defined;
};

} // namespace pwadvise::analysis
