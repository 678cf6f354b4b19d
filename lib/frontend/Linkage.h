#pragma once

#include "model/Program.h"

namespace pwadvise::frontend {

/// How one translation unit defines something that others can name.
struct Definition {
  enum class Kind {
    Only,      ///< No other unit of the same program has one.
    Tentative, ///< C's `int n;`, which old linkers merge with any other.
    Repeated,  ///< Other units may make the same of the same text.
    Weak,      ///< Any other would take its place.
  };

  Kind kind = Kind::Only;
  Span place;
  std::string type; ///< Of a variable.
  std::string form; ///< Of a repeated one: equal for those that can stand for each other.
};

/// Joins what the translation units share, by USR.
///
/// A project often builds several programs, each with its own `main`, `init` or `n`. Such rivals
/// stay apart, and a use that could mean any of them is one of something that is out of sight.
class Linkage {
public:
  explicit Linkage(Program &program) : program(program) {}

  /// `mayRepeat` says that another unit has the same main file.
  void beginUnit(bool mayRepeat);
  bool mayRepeatUnit() const { return mayRepeat; }

  /// The entity that the current unit means by `usr`, and whether it is new.
  std::pair<Function *, bool> function(const std::string &usr, const std::optional<Definition> &);
  std::pair<Variable *, bool> variable(const std::string &usr, const std::optional<Definition> &);
  std::pair<Field *, bool> field(const std::string &usr);
  Field *knownField(const std::string &usr) const {
    return fields.contains(usr) ? fields.at(usr) : nullptr;
  }

  /// Once all units are there. Sources that are not among them may define the names `unread`.
  void finish(const std::set<std::string> &unread);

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
                      std::deque<Entity> &storage, const std::set<std::string> &unread);
  void markTwins();

  Program &program;
  Claims<Function> functions;
  Claims<Variable> variables;
  std::map<std::string, Field *> fields;
  std::vector<size_t> unitStarts; ///< In the program's expressions.
  bool mayRepeat = false;
};

} // namespace pwadvise::frontend
