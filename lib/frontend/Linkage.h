#pragma once

#include "model/Program.h"

namespace pwadvise::frontend {

/// How one translation unit defines something that others can name.
struct Definition {
  enum class Kind {
    Only,      ///< No other unit of the same program has one.
    Tentative, ///< C's `int n;`, which old linkers merge with any other.
    Repeated,  ///< Inline, or of a template.
  };

  Kind kind = Kind::Only;
  Span place;
  std::string form; ///< Equal for those that can stand for each other.
};

/// Joins what the translation units share, by USR.
///
/// A project often builds several programs, each with its own `main`, `init` or `n`. Such rivals
/// stay apart, and a use that could mean any of them is one of something that is out of sight.
class Linkage {
public:
  explicit Linkage(Program &program) : program(program) {}

  void beginUnit() { unitStarts.push_back(program.expressions.size()); }

  /// The entity that the current unit means by `usr`, and whether it is new.
  std::pair<Function *, bool> function(const std::string &usr, const std::optional<Definition> &);
  std::pair<Variable *, bool> variable(const std::string &usr, const std::optional<Definition> &);
  std::pair<Field *, bool> field(const std::string &usr);
  Field *knownField(const std::string &usr) const {
    return fields.contains(usr) ? fields.at(usr) : nullptr;
  }

  /// Once all units are there.
  void finish();

private:
  template <class Entity> struct Claim {
    Entity *entity;
    std::optional<Definition> definition;
    std::set<size_t> units; ///< That have this definition.
    bool isMerged = false;  ///< A tentative definition with one that has a value.
  };
  template <class Entity> using Claims = std::map<std::string, std::vector<Claim<Entity>>>;

  template <class Entity>
  std::pair<Entity *, bool> resolve(std::vector<Claim<Entity>> &claims,
                                    const std::optional<Definition> &definition,
                                    std::deque<Entity> &storage);
  template <class Entity>
  void separateRivals(const Claims<Entity> &all, const Entity *Expr::*use,
                      std::deque<Entity> &storage);
  void markTwins();

  Program &program;
  Claims<Function> functions;
  Claims<Variable> variables;
  std::map<std::string, Field *> fields;
  std::vector<size_t> unitStarts; ///< In the program's expressions.
};

} // namespace pwadvise::frontend
