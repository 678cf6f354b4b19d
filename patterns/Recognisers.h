#pragma once

#include "patterns/Parallelism.h"

namespace pwadvise::patterns {

using Dependences = std::vector<analysis::Dependence>;

/// The updates in `loop` and in the functions that the nest calls.
std::map<const Expr *, Update> updatesIn(const analysis::Nest &nest, const analysis::Loop &loop);

/// Asks each recogniser in turn.
OrObstacle<Parallelism> resolve(const Question &question);

/// Whether a clause before `loop` can name all the variables that need one.
std::optional<Obstacle> checkNames(const analysis::Context &context, const Parallelism &all,
                                   const analysis::Loop &loop);

/// What it takes to apply `updates` of the base in another order, or what forbids that.
OrObstacle<Parallelism> reordered(const Question &question, const std::vector<Update> &updates);

/// Whether a value that is rounded differently could change a test or a subscript.
bool decidesOnFloats(const analysis::Nest &nest);

/// A thread that has not seen the deciding element goes on evaluating `operand` where the original
/// had stopped, which is safe only if that cannot fail or change anything.
bool isSafeToEvaluate(const Question &question, const Expr &operand);

/// `s += a[i]`, where nothing else reads or writes `s`.
Answer asScalarReduction(const Question &question);

/// `s += a[i]; b[i] = s;`: a reduction whose running value is read.
Answer asScalarScan(const Question &question);

/// `a[i] = a[i - 1] + b[i]`: the same, kept in an array.
Answer asScanInPlace(const Question &question, const Dependences &dependences);

/// `b[k++] = a[i]`, `*p++`, `x += h`: every iteration moves the variable by the same amount.
Answer asInduction(const Question &question);

/// `if (a[i] > best) { best = a[i]; where = i; }`, or `if (a[i] > a[where]) where = i;`.
Answer asArgExtremum(const Question &question);

/// `if (a[i] < 0) last = i;`: the last iteration that writes the variable decides its value.
Answer asConditionalLastValue(const Question &question);

/// `changed = 1`, `seen[key[i]] = true`: iterations meet only in storing one value.
Answer asSameStores(const Question &question, const Dependences &dependences);

/// `a[index[i]] = b[i]`: only the data can tell whether iterations meet.
Answer asScatter(const Question &question, const Dependences &dependences);

/// `t = a[i]; b[i] = t * t;`: each iteration writes the variable, or the part of a scratch array,
/// that it reads.
Answer asPrivate(const Question &question);

/// `y[j] += a[i][j]`: iterations meet only in updates with one operator.
Answer asArrayReduction(const Question &question, const Dependences &dependences);

/// `a[i] = a[i + k]`: iterations do not meet, if the values at entry pass a test.
Answer asGuardedForall(const Question &question, const Dependences &dependences);

/// `x[i] = x[i - 1]`: says which of the dependences stands in the way.
Obstacle recurrenceAmong(const Question &question, const Dependences &dependences);

} // namespace pwadvise::patterns
