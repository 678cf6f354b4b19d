#pragma once

#include "analysis/Execution.h"

#include <set>

namespace pwadvise::analysis {

/// A part of a base.
struct Place {
  Base base;
  std::vector<Step> path;
  const Type *type = nullptr; ///< As declared, so that arrays keep the names of their extents.
  bool isComputed = false;    ///< Reached through `&` or pointer arithmetic, so it may leave a row.

  bool operator==(const Place &other) const { return base == other.base && path == other.path; }
};

/// What is known about the value of an expression.
struct Value {
  std::optional<Formula> number; ///< Always there for an integer.
  std::optional<Place> target;   ///< Always there for a pointer.
  unsigned depth = 0;            ///< It changes with the iterations of this many loops.
  Formula exactIf = 1;           ///< Where `number` is right: nothing has wrapped around.
  Formula congruentIf = 1; ///< Where it is right modulo 2^64, which is enough for a subscript.

  bool operator==(const Value &) const = default;
};

/// What a loop writes: a base, and the member of it, if any, that the write stays within.
using Writes = std::set<std::pair<Base, const Field *>>;

bool mayWrite(const Writes &writes, const Place &place);

/// What one walk of a nest leaves for the next.
struct Lessons {
  std::map<const Stmt *, Writes> writes;
  /// By how much each iteration of a loop moves a variable; nothing if that guess has failed.
  std::map<std::pair<const Stmt *, const Variable *>, std::optional<Formula>> steps;

  /// By statement and depth, where no clause says. They are kept so that the steps stay the same.
  std::map<std::pair<const Stmt *, unsigned>, const Symbol *> teamSizes;

  bool operator==(const Lessons &) const = default;
};

/// The `Rows` of a nest, by their table and the members on the way to a row's pointer.
struct RowTables {
  std::list<Rows> all;
  std::map<std::pair<Base, std::vector<const Field *>>, const Rows *> byRoute;
};

/// Executes one iteration of a nest symbolically. What a loop does to a variable is unknown at its
/// start, so the walk is repeated until the lessons stay the same.
class Walker {
public:
  Walker(Context &context, const Stmt &root, Lessons &lessons, RowTables &tables)
      : context(context), solver(context.solver), root(root), writes(lessons.writes),
        steps(lessons.steps), unstatedSizes(lessons.teamSizes), tables(tables) {}

  Nest walk() &&;
  Course walk(Stretch stretch, const Outline &summarised) &&;
  void walk(Execution &result) &&;

  using CellName = std::pair<Base, std::vector<std::pair<const Field *, Formula>>>;

private:
  /// The paths that reach one point.
  struct State {
    Formula reach = 1;
    std::map<const Variable *, Value> scalars;
  };

  /// A call whose callee is being walked.
  struct Frame {
    const Expr *call;
    std::vector<Value> arguments;
    bool standsForAll = false; ///< It is every deeper call of a recursive function at once.
    std::optional<Value> result;
    State returned = {.reach = 0};
  };

  /// A switch whose body is being walked. Its labels are numbered, and `selector` picks one.
  struct Switch {
    State entered;
    Formula selector;
    std::vector<const Stmt *> cases;
    State left = {.reach = 0};

    Formula picks(const Stmt *label) const;
  };

  /// A member whose value is remembered, since the paths in `reach` went through a store to it.
  struct Cell {
    Place place;
    Value value;
    Formula reach;
  };

  /// What a copy hides while its construct is walked.
  struct Hidden {
    Copy copy;
    size_t frames;
    std::optional<Value> value; ///< Of a scalar original.
  };

  // Statements, in WalkStmt.cpp.
  Nest finish(std::vector<const Stmt *> texts) &&;
  void walk(const Stmt &stmt);
  void walkParts(const Stmt &stmt);
  void walkIf(const Stmt &stmt);
  void walkSwitch(const Stmt &stmt);
  void walkCase(const Stmt &stmt);
  void walkJump(const Stmt &stmt);
  bool walkArm(const Stmt &arm, const Formula &condition);
  void declare(const Variable &variable, const std::optional<Value> &value,
               const Expr *source = nullptr);
  void branch(const Formula &condition, llvm::function_ref<void()> then,
              llvm::function_ref<void()> otherwise);
  State merge(State a, State b, const Formula &isFirst);
  Value merge(const Value &a, const Value &b, const Formula &isFirst, const Type &type);
  void refuse(std::string id, std::string message, Span span, bool isProved = false);

  // Calls, in WalkCall.cpp.
  Value call(const Expr &call);
  Value inlineCall(const Expr &call, const std::vector<Value> &arguments,
                   bool standsForAll = false);
  Value recurse(const Expr &call, std::vector<Value> arguments);

  // Stretches, in WalkStretch.cpp.
  void beginStretch();
  void walkInOrder(llvm::ArrayRef<const Stmt *> statements);
  void disregardData(const Formula &before);
  bool exchange(const std::vector<const Expr *> &pointers);
  bool noteExchange(const std::vector<Value> &pointers);
  bool summarise(const Stmt &stmt);
  bool visit(const Summary &summary);
  Formula lifted(const Formula &formula);
  Place startOf(const Summary::Part &part);
  Place anywhereIn(Place place);
  void touch(Place place, const Expr &source, bool isWrite, Access::Kind kind);

  // The code in them that has no model, in WalkLibrary.cpp.
  std::optional<Value> callOutside(const Expr &call);
  Value evaluateOpaque(const Expr &expr);
  Value runUnseen(const Expr &expr);
  Value allocated(const Type &type);
  Value allocatedBy(const Expr &call, const Type &type);
  void passToLibrary(const Expr &argument);
  bool passBuffer(const Expr &call, const LibraryRole::Buffer &buffer);
  void expose(const Place &place, const Expr &source, bool mayWrite, bool mayStep);
  void release(const Expr &argument);

  // Directives, in WalkDirective.cpp. Only an execution heeds them.
  void walkUnder(const Stmt &stmt, llvm::ArrayRef<const Directive *> directives);
  void walkConstruct(const Stmt &stmt, const Directive &directive,
                     llvm::ArrayRef<const Directive *> inner);
  void walkBody(Construct &own, const Stmt &stmt, llvm::ArrayRef<const Directive *> inner);
  std::optional<Formula> valueOf(const Directive &directive, std::string_view clause);
  Loop &beginScope(const Stmt &stmt);
  Loop &beginTeam(const Stmt &stmt, const std::optional<Formula> &size);
  void returnTo(const Loop *outer);
  void passBarrier(Span span);
  Event &note(Event::Kind kind, Span span);
  void noteLoss(Span span, std::string reason, Event::Kind kind = Event::Kind::Lost);
  std::optional<Value> callRuntime(const Expr &call);

  // Their clauses, in WalkClause.cpp.
  Section sectionOf(const Construct &own, const Clause &clause, const Item &item);
  void addSections(Construct &own);
  Copy copyOf(Copy::Kind kind, const Expr &name, const Clause *clause = nullptr,
              const Item *item = nullptr);
  std::vector<Copy> copiesFor(const Construct &own);
  void hide(Construct &own, Copy copy);
  Base originalOf(const Base &copy) const;
  void uncover(size_t remaining);
  void copyOut(const Copy &copy);
  /// `place` in the copy that hides it, if any does. `named` is the variable, if it is just that.
  Place seenAs(Place place, const Variable *named = nullptr) const;

  // What an execution knows of memory, in WalkMemory.cpp.
  Value recall(const Place &place, const Expr &source, const Expr *loading);
  void remember(const Place &place, const Type &type, const Value &value);
  Value computedFrom(std::initializer_list<Value> operands, Value result);
  Value pick(const Value &a, const Value &b, unsigned deepest, const Type &type);
  void forgetCellsIn(const Place &place);
  void noteBlock(const Value &block, llvm::ArrayRef<const Expr *> factors, int64_t unit = 1);
  std::optional<Formula> extentOf(const Base &base, const Type &array);

  // Loops, in WalkLoop.cpp.
  void walkLoop(const Stmt &stmt);
  void forget(const Stmt &loop);
  std::optional<Integer> stepOf(const Expr &step, const Variable &counter);
  std::optional<std::pair<Formula, Operator>> boundOf(const Expr &test, const Counter &counter);
  std::vector<const Expr *> count(Loop &loop, const Value &first, const Variable &counter);

  // Variables that move in step with a loop, in WalkInduction.cpp.
  using Scalars = std::map<const Variable *, Value>;
  Scalars carriedBy(const Loop &loop);
  void startInductions(Loop &loop, const Scalars &before);
  bool countByTest(Loop &loop);
  std::optional<Formula> distance(const Value &from, const Value &to, const Expr &source);
  void noteInductions(Loop &loop, const Scalars &before, const Scalars &setByHeader);
  void learnSteps(const Loop &loop, const Scalars &atStart);
  void finishInductions(const Loop &loop, const Scalars &before);

  // Places, in WalkPlace.cpp.
  Place locate(const Expr &place) { return seenAs(locateOriginal(place)); }
  Place locateOriginal(const Expr &place);
  Place advance(Place pointer, const Formula &offset, const Expr &source);
  Value load(const Place &place, const Expr &source, const Expr *loading);
  Value valueOf(const Variable &scalar);
  Value rowAt(const Place &pointer, const Expr &source);
  void store(const Place &place, const Expr &source, const Value &value);
  void record(const Place &place, const Expr &source, bool isWrite);
  void noteWrite(const Place &place);
  Writes &writesOf(const Loop &loop) { return writes[loop.isStretch ? nullptr : loop.stmt]; }
  void forgetAccessesFrom(size_t first);
  void checkRows(const Place &place, const Expr &source);
  unsigned depthOf(const Place &place) const;
  Base baseOf(const Variable &variable) const;

  // What can be said before the nest, in WalkEntry.cpp.
  const Expr &inOuterNames(const Expr &expr);
  void define(const Variable &variable, const Value &value, const Expr *source);
  bool isSpellableOnEntry(const Expr &expr);
  const Symbol *nameOnEntry(const Expr &expr);

  // Values, in WalkExpr.cpp.
  Value evaluate(const Expr &expr);
  Value evaluateParts(const Expr &expr);
  Formula test(const Expr &expr);
  Formula isNonNull(const Value &pointer, const Expr &source);
  Value evaluateBinary(const Expr &expr);
  Value assign(const Expr &expr);
  Value operate(Operator op, const Value &a, const Value &b, const Type &type, const Expr &source);
  std::optional<Formula> divide(Operator op, const Formula &a, const Formula &b);
  std::optional<Formula> divideByBits(Operator op, const Formula &a, const Formula &b);
  Value convert(const Value &value, const Type &from, const Type &to, const Expr *source);
  Value unknown(const Type &type, unsigned depth, const Expr *source = nullptr);

  Formula subscript(const Value &value, const Type &type, const Expr &source);
  bool holds(const Formula &condition);
  bool require(const Formula &condition, const Expr &source, const std::string &reason);

  unsigned depth() const { return current ? current->depth : 0; }
  Formula flag();

  Context &context;
  Solver &solver;
  const Stmt &root;
  decltype(Lessons::writes) &writes;
  decltype(Lessons::steps) &steps;
  decltype(Lessons::teamSizes) &unstatedSizes;
  RowTables &tables;
  Nest nest;
  Course *course = nullptr; ///< If it is a stretch that is walked.
  const Outline *outline = nullptr;
  bool isInSummary = false;
  Execution *execution = nullptr; ///< If directives are heeded. It is then the course too.
  const Construct *construct = nullptr;
  size_t ownFrames = 0; ///< The calls that lead to the construct, which are not its own.
  bool isAlone = false; ///< Other threads are kept out, but may have been here before.
  std::vector<Hidden> hidden;
  std::map<const Loop *, Formula> teamSizes;
  /// What the likes of `omp_get_num_devices` return within each construct.
  std::map<std::pair<const Function *, const Construct *>, Value> settings;
  std::map<CellName, Cell> cells;
  std::map<const Expr *, Formula> extents; ///< Of the arrays of variable length that it declares.
  State state;
  const Loop *current = nullptr;
  const Stmt *statement = nullptr;
  std::vector<Frame> frames;
  std::map<const Variable *, unsigned> declaredAt;
  std::map<const Variable *, const Expr *> definitions; ///< Of locals, as on entry to the nest.
  std::map<const Stmt *, Switch> switches;
  std::map<const Stmt *, State> continued;
  std::set<std::pair<Formula, bool>> checkedRows;
  std::map<Formula, Formula> equations; ///< The flag that stands for each equation between data.
};

unsigned depthOf(const Formula &formula);
Value numberOf(const Formula &formula);
/// That `value` is within `type`. Signed overflow is taken not to happen, nor a count to reach
/// 2^64.
Formula fitsCounter(const Formula &value, const Type &type);

} // namespace pwadvise::analysis
