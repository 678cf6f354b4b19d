#include "restructure/Change.h"

#include "analysis/FormulaText.h"
#include "analysis/Liveness.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::restructure {
namespace {

using namespace analysis;

/// A part of the body: a loop over some values of the counter, or statements that stand for one.
struct Piece {
  std::vector<const Stmt *> statements;
  const Loop *loop;
  Formula last;
};

class Joiner {
public:
  Joiner(const Subject &subject, const Loop &leader)
      : subject(subject), nest(subject.nest()), counter(*leader.counter->variable),
        first(leader.counter->first), next(first) {}

  /// None unless they follow each other without a gap, and would do the same under one header.
  std::vector<Piece> piecesOf(const Stmt &body) {
    std::vector<Piece> pieces;
    for (const Stmt *stmt : body.children) {
      const Loop *loop = nest.find(*stmt);
      if (loop && continuesRange(*loop)) {
        pieces.push_back({{stmt}, loop, loop->counter->bound});
      } else if (pieces.empty() || namesCounter(*stmt)) {
        return {};
      } else if (pieces.back().loop) {
        pieces.push_back({{stmt}, nullptr, next});
      } else {
        pieces.back().statements.push_back(stmt);
      }
      next = pieces.back().last + 1;
    }
    // Each piece gets a block of its own, and only the last may skip the rest of the body.
    for (const Piece &piece : llvm::drop_end(pieces))
      for (const Stmt *stmt : piece.statements)
        if (!piece.loop && (declares(*stmt) || continues(*stmt, subject.loop()))) return {};
    return isCertain(lessEqual(next, mostOf(*counter.type))) || pieces.back().loop
               ? pieces
               : std::vector<Piece>();
  }

private:
  bool isCertain(const Formula &condition) const {
    Formula given = nest.root().domain();
    return subject.context.solver.implies(
        given && knownAbout(subject.context, nest, given && condition), condition);
  }

  bool continuesRange(const Loop &loop) const {
    const Variable *own = loop.counter ? loop.counter->variable : nullptr;
    if (!own || !subject.isMovable(loop) || loop.counter->step != 1 ||
        loop.counter->first != next || own->name != counter.name ||
        own->type->identity != counter.type->identity)
      return false;
    const Stmt &stmt = *loop.stmt;
    bool isOwn = stmt.contains(own->declaration);
    return (isOwn ? !isOutside() : own == &counter) && stmt.expr->span.exact &&
           stmt.step->span.exact && testsAllValues(loop) &&
           isCertain(lessEqual(next, loop.counter->bound + 1));
  }

  /// Whether the loop's test also tells on which side of its bound the other pieces' values lie.
  bool testsAllValues(const Loop &loop) const {
    const Expr &test = *loop.stmt->expr;
    return llvm::is_contained({Operator::Less, Operator::LessEqual}, loop.counter->test) &&
           subject.isSteady(test, loop) &&
           (test[0].type->isSigned || isCertain(lessEqual(0, first)));
  }

  bool isOutside() const { return !subject.loop().contains(counter.declaration); }

  bool namesCounter(const Stmt &stmt) const {
    bool isNamed = hasWord(stmt.span.text(), counter.name);
    forEachExpr(stmt, [&](const Expr &expr) {
      isNamed |= expr.variable && expr.variable->name == counter.name;
    });
    return isNamed;
  }

  static bool declares(const Stmt &stmt) {
    return stmt.declaresMore || stmt.is(Stmt::Kind::Declaration) ||
           (stmt.is(Stmt::Kind::Block) && !stmt.hasBraces);
  }

  const Subject &subject;
  const Nest &nest;
  const Variable &counter;
  const Formula first;
  Formula next; ///< The first value that no piece has yet.
};

std::string testOf(const Piece &piece, const std::string &counter, const char *comparison) {
  return piece.loop ? std::string(piece.loop->stmt->expr->span.text())
                    : counter + comparison + signedTextOf(piece.last);
}

/// Each piece takes along the comments above it and the one that ends its line.
void print(emit::Printer &out, const Stmt &root, const std::vector<Piece> &pieces) {
  const Stmt &leader = *pieces.front().loop->stmt;
  const std::string &counter = pieces.front().loop->counter->variable->name;
  out.openLike(root, /*hasBraces=*/true);
  out.openWithTest(leader, testOf(pieces.back(), counter, " <= "));
  unsigned from = root.header.end;
  for (const Piece &piece : pieces) {
    bool isLast = &piece == &pieces.back();
    if (&piece == &pieces.front())
      out.openTest({testOf(piece, counter, " == ")});
    else
      out.otherwise(isLast ? "" : testOf(piece, counter, " == "));
    unsigned to = isLast ? root.span.end : emit::Layout(*piece.statements.back()).endOfComment();
    if (piece.loop) {
      const Stmt &loop = *piece.loop->stmt;
      out.copyFromBody(root, from, loop.span.begin);
      out.copyBody(&loop);
      from = loop.span.end;
    }
    out.copyFromBody(root, std::exchange(from, to), to);
  }
  for (int open = 0; open < 3; ++open) out.close();
}

} // namespace

std::optional<Change> joiningOf(const Subject &subject) {
  const Nest &nest = subject.nest();
  const Stmt &root = subject.loop(), &body = *root.body;
  if (!subject.verdict.obstacle || !body.hasBraces || body.declaresMore ||
      body.children.size() < 2 || !nest.root().isSpatial(nest))
    return std::nullopt;
  const Loop *leader = nest.find(*body.children.front());
  const Variable *counter = leader && leader->counter ? leader->counter->variable : nullptr;
  if (!counter || !counter->isLocal() || !counter->type->isIntegral() ||
      subject.context.usage.escapes(*counter) || isLiveAfter(subject.context, *counter, root))
    return std::nullopt;
  std::vector<Piece> pieces = Joiner(subject, *leader).piecesOf(body);
  // Loops that are parallel as they stand need no wavefront.
  auto isSequential = [&](const Piece &piece) {
    return piece.loop &&
           !patterns::parallelismOf(subject.context, nest, *piece.loop, subject.options.patterns);
  };
  auto isPrintable = [&](const Piece &piece) {
    return piece.loop || !piece.last.mentions([&](const Symbol &symbol) {
      return isInner(symbol) && &symbol != nest.root().index;
    });
  };
  if (llvm::none_of(pieces, isSequential) || !llvm::all_of(pieces, isPrintable))
    return std::nullopt;

  Change change{.transforms = {"joining"},
                .loops = {&root},
                .purpose = "the ranges of " + counter->name + " joined in one loop"};
  for (const Piece &piece : pieces)
    if (piece.loop) change.loops.push_back(piece.loop->stmt);
  change.print = [&root, pieces](emit::Printer &out) { print(out, root, pieces); };
  return change;
}

} // namespace pwadvise::restructure
