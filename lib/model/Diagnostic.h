#pragma once

#include "model/Source.h"

#include <variant>

namespace pwadvise {

struct Note {
  Span span;
  std::string message;
  std::vector<std::string> picture; ///< Lines that are shown under it.
};

/// Replaces a range of bytes, which may be empty.
struct Edit {
  Span span;
  std::string text;
};

/// A change that removes an obstacle, and keeps the meaning of the program.
struct Fix {
  std::string message;
  std::vector<Edit> edits;
};

enum class Severity { Remark, Warning, Error };

constexpr const char *nameOf(Severity severity) {
  return severity == Severity::Remark    ? "remark"
         : severity == Severity::Warning ? "warning"
                                         : "error";
}

struct Diagnostic {
  std::string id; ///< Stable, and listed in docs/diagnostics.md.
  Severity severity = Severity::Remark;
  Span span;
  std::string message;
  std::vector<Note> notes;
  std::vector<Fix> fixes;
};

/// A reason why a loop is not run in parallel.
struct Obstacle {
  std::string id;
  std::string message; ///< Reads on from "this loop is left as it is: ".
  std::vector<Note> notes;
  bool isProved = false; ///< The order of iterations does matter; otherwise it only might.
  std::string advice;    ///< What would remove it, if more can be said than for any with its id.
  std::vector<Fix> fixes;
};

/// A value, or the obstacle to having one.
template <class T> class [[nodiscard]] OrObstacle {
public:
  OrObstacle(T value) : content(std::move(value)) {}
  OrObstacle(Obstacle obstacle) : content(std::move(obstacle)) {}

  explicit operator bool() const { return content.index() == 0; }
  T &operator*() { return std::get<0>(content); }
  T *operator->() { return &**this; }
  const Obstacle &obstacle() const { return std::get<1>(content); }

private:
  std::variant<T, Obstacle> content;
};

inline std::string quote(std::string_view text) { return "'" + std::string(text) + "'"; }

} // namespace pwadvise
