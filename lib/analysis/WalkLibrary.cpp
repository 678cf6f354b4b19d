// What library calls and opaque code touch, in a stretch. A loop that has any is simply refused.

#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;
using Effect = LibraryRole::Effect;

/// The pointer before it was made a `void *`.
const Expr &untyped(const Expr &argument) {
  return argument.is(Kind::Convert) && argument[0].type->isPointer() ? untyped(argument[0])
                                                                     : argument;
}

bool isPlace(const Expr &expr) {
  return expr.kind >= Kind::Variable && expr.kind <= Kind::Temporary;
}

bool hasOwnClass(const Expr *argument) {
  const Type *type = argument->type;
  while (type->element) type = type->element;
  return type->is(Type::Kind::Record) && !type->isLibrary;
}

/// Whether library code that is given one can reach more than its own bytes and what it owns.
bool leadsFurther(const Type &type) {
  if (type.isArray()) return leadsFurther(*type.element);
  return (type.isPointer() && !type.element->isLibrary) ||
         (type.is(Type::Kind::Record) && !type.isLibrary &&
          (!type.isPlainData || type.holdsPointers));
}

} // namespace

Value Walker::allocated(const Type &type) {
  Value block = unknown(type, depth());
  if (block.target) block.target->base.depth = depth();
  return block;
}

Value Walker::allocatedBy(const Expr &call, const Type &type) {
  Value block = allocated(type);
  std::vector<const Expr *> factors;
  for (unsigned at : call.callee->library->sizeArguments)
    if (at < call.operands.size()) factors.push_back(call.operands[at]);
  noteBlock(block, factors, factors.empty() ? 0 : 1);
  return block;
}

Value Walker::runUnseen(const Expr &expr) {
  if (!state.reach.isFalse()) course->unseen.push_back(statement);
  noteLoss(expr.span,
           expr.callee
               ? "it calls " + quote(expr.callee->name) + ", which is not in view"
               : "it holds " + (expr.text.empty() ? "code that is not modelled" : expr.text),
           Event::Kind::Unseen);
  course->mayThrow = true;
  return unknown(*expr.type, depth());
}

/// Library code may read or change `place`, and if it has a pointer, the rest of its array.
void Walker::expose(const Place &place, const Expr &source, bool mayWrite, bool mayStep) {
  const Type &type = *source.type;
  if (type.isLibrary && type.isPlainData && !containingVariable(source)) return;
  if (leadsFurther(type) && !place.base.isScalarVariable()) runUnseen(source);
  if (type.isLibrary && place.base.isUnknown() && (type.isPlainData || !isPure(source))) return;
  if (place.base.isScalarVariable()) {
    const size_t known = nest.accesses.size();
    if (mayWrite) store(place, source, unknown(type, depth()));
    if (execution && nest.accesses.size() > known) nest.accesses.back().isEnd = true;
    return;
  }
  if (type.isLibrary) {
    mayWrite &= !type.isConst;
    for (const Field &field : context.program.fields)
      if (field.ownsTarget && field.container == type.identity) {
        const Expr &elements = context.memberOf(source, field);
        touch(anywhereIn(*evaluate(elements).target), context.elementOf(elements), mayWrite,
              Access::Kind::Plain);
      }
    return touch(place, source, mayWrite, Access::Kind::Plain);
  }
  // From an element it may go on to other rows, and from a member to other structs.
  Place reached = place;
  for (Step &step : reached.path)
    if (mayStep && !step.field) step.index = *unknown(longType(), depth()).number;
  touch(reached, source, mayWrite,
        type.identity == "char" ? Access::Kind::Text : Access::Kind::Plain);
}

void Walker::passToLibrary(const Expr &argument) {
  const Expr &pointer = untyped(argument);
  if (isPlace(pointer) && !pointer.is(Kind::String))
    return expose(locate(pointer), pointer, true, false);
  bool isText = pointer.is(Kind::Decay) && pointer[0].is(Kind::String);
  Value value = isText ? Value() : evaluate(pointer);
  bool isFunction = pointer.type->isPointer() &&
                    pointer.type->element->identity.find('(') != std::string::npos &&
                    !pointer.isLibraryCode;
  if (isFunction || (pointer.type->is(Type::Kind::Record) && !pointer.type->isLibrary))
    runUnseen(pointer);
  if (!value.target || withoutConversions(pointer).is(Kind::Literal) ||
      pointer.type->element->is(Type::Kind::Other)) {
    if (value.target && pointer.type->element->identity == "void" && !pointer.is(Kind::Convert) &&
        !pointer.is(Kind::Literal))
      expose(*value.target, context.elementOf(pointer), true, true);
    return;
  }
  if (pointer.is(Kind::Address) && pointer[0].is(Kind::Opaque)) return;
  expose(*value.target, pointer.is(Kind::Address) ? pointer[0] : context.elementOf(pointer),
         argument.type->isPointer() && !argument.type->element->isConst,
         !argument.type->isReference);
}

/// Returns whether the bytes are a whole number of the array's elements.
bool Walker::passBuffer(const Expr &call, const LibraryRole::Buffer &buffer) {
  const Expr &pointer = untyped(call[buffer.argument]);
  if (!pointer.type->isPointer() || !isPure(call[buffer.argument]) || pointer.is(Kind::Convert))
    return false;
  const Expr &element = context.elementOf(pointer);
  Place start = *evaluate(pointer).target;
  Formula bytes = 1;
  for (unsigned size : buffer.sizeArguments) {
    const Expr &argument = call[size];
    bytes = bytes * (argument.type->isIntegral() && isPure(argument)
                         ? subscript(evaluate(argument), *argument.type, argument)
                         : *unknown(longType(), depth()).number);
  }
  bytes = bytes.substitute([](const Symbol &symbol) {
    return isConstant(symbol) && symbol.expr->isSizeOf && symbol.expr->value <= 16
               ? std::optional<Formula>(*symbol.expr->value)
               : std::nullopt;
  });
  auto kind = buffer.isPending ? Access::Kind::Pending : Access::Kind::Plain;
  int64_t size = static_cast<int64_t>(element.type->bytes);
  if (start.base.isScalarVariable() || start.path.empty() || start.path.back().field ||
      leadsFurther(*element.type)) {
    if (buffer.isPending) touch(start, element, true, kind);
    return false;
  }
  Formula count = size > 0 ? quotient(bytes, size) : 0;
  if (count * size != bytes)
    count = size > 0 ? quotient(bytes + size - 1, size) : *unknown(longType(), depth()).number;
  // In an array of rows, the bytes may run on into later rows.
  bool leavesRow =
      start.path.size() > 1 &&
      !(start.path.back().extent &&
        holds(today(lessEqual(start.path.back().index + count, *start.path.back().extent))));
  llvm::SaveAndRestore ifAny(state.reach, state.reach && less(0, count));
  if (leavesRow) {
    start.path.resize(1);
    touch(anywhereIn(start), element, buffer.isWritten, kind);
    return true;
  }
  if (buffer.isFilled && count * size == bytes && start.path.size() == 1)
    kind = Access::Kind::Filled;
  if (execution) {
    const Symbol &offset = context.symbols.fresh(Symbol::Kind::Index, nullptr, depth() + 1);
    state.reach = state.reach && between(0, offset, count - 1);
    record(advance(start, offset, element), element, buffer.isWritten);
    return true;
  }
  for (const Formula &end : {Formula(0), count - 1})
    touch(advance(start, end, element), element, buffer.isWritten, kind);
  return true;
}

std::optional<Value> Walker::callOutside(const Expr &call) {
  const Function &callee = *call.callee;
  if (callee.body || callee.has(Effect::None)) return std::nullopt;
  if (callee.has(Effect::JumpsBack) || (callee.library && callee.library->outlivesCall) ||
      (callee.library && callee.neverReturns && !callee.has(Effect::Exits)))
    refuse("control-flow", "it calls " + quote(callee.name), call.span);
  std::set<unsigned> passed;
  if (callee.library)
    for (const LibraryRole::Buffer &buffer : callee.library->buffers)
      if (buffer.sizeArguments.back() < call.operands.size() && passBuffer(call, buffer))
        passed.insert(buffer.argument);
  for (auto [at, argument] : llvm::enumerate(call.operands)) {
    if (at == 0 && callee.has(Effect::Releases))
      release(*argument);
    else if (!passed.contains(at))
      passToLibrary(*argument);
  }
  // A template may call the operators of the classes that it is given.
  if (callee.library && !callee.isC && llvm::any_of(call.operands, hasOwnClass)) runUnseen(call);
  course->mayThrow |= callee.has(Effect::Other) && !callee.isC;
  if (callee.has(Effect::Waits)) course->waits.push_back(statement);
  if (callee.has(Effect::Exits)) state.reach = 0;
  if (!callee.library && !callee.purity()) return runUnseen(call);
  if (callee.has(Effect::AllocatesInto) && untyped(call[0]).is(Kind::Address) &&
      untyped(call[0])[0].variable)
    state.scalars[untyped(call[0])[0].variable] = allocatedBy(call, *untyped(call[0])[0].type);
  return callee.has(Effect::Allocates) || callee.has(Effect::Releases)
             ? allocatedBy(call, *call.type)
             : unknown(*call.type, depth());
}

void Walker::release(const Expr &argument) {
  const Expr &pointer = untyped(argument);
  if (Value block = evaluate(pointer); block.target)
    touch(anywhereIn(*block.target), context.elementOf(pointer), true, Access::Kind::Release);
}

Value Walker::evaluateOpaque(const Expr &expr) {
  if (expr.isSwap && exchange({expr.operands[2], expr.operands[3]})) {
    if (expr.operands.size() == 4 ||
        require(equal(*evaluate(expr[4]).number, *evaluate(expr[5]).number), expr,
                "these must be equally long"))
      return {};
  }
  // Such as the allocator that a vector gets by default.
  auto isNamed = [](const Expr &part) { return part.variable && !part.variable->name.empty(); };
  const Type &made = expr.type->element ? *expr.type->element : *expr.type;
  if (execution && made.isLibrary && !expr.isAllocation && !anyExpr(expr, isNamed))
    return unknown(*expr.type, depth());
  if (expr.isRelease) return release(expr[0]), Value();
  for (const Expr *operand : expr.operands) passToLibrary(*operand);
  course->mayThrow = true;
  if (expr.isAllocation && (execution || !leadsFurther(*expr.type->element))) {
    Value block = allocated(*expr.type);
    bool isArray = !expr.operands.empty() && expr[0].type->isUnsigned() && expr[0].type->bytes == 8;
    noteBlock(block, llvm::ArrayRef(expr.operands).take_front(1),
              isArray ? static_cast<int64_t>(expr.type->element->bytes) : 0);
    return block;
  }
  return expr.isLibraryCode && llvm::none_of(expr.operands, hasOwnClass)
             ? unknown(*expr.type, depth())
             : runUnseen(expr);
}

} // namespace pwadvise::analysis
