#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

using Effect = LibraryRole::Effect;

constexpr size_t MostAccesses = 20'000;

/// Whether two pointers differ at most in their last subscript.
bool areInOneArray(const Place &a, const Place &b) {
  if (a.base != b.base || a.path.size() != b.path.size()) return false;
  return a == b ||
         (!a.path.back().field && std::equal(a.path.begin(), a.path.end() - 1, b.path.begin()));
}

} // namespace

Value Walker::call(const Expr &call) {
  if (std::optional<Value> result = execution ? callRuntime(call) : std::nullopt) return *result;
  if (std::optional<Value> result = course ? callOutside(call) : std::nullopt) return *result;
  std::vector<Value> arguments;
  unsigned deepest = 0;
  for (const Expr *argument : call.operands)
    deepest = std::max(deepest, arguments.emplace_back(evaluate(*argument)).depth);
  const Function &callee = *call.callee;
  std::string name = quote(callee.name);
  nest.calls.push_back(&call);

  if (callee.purity() && !callee.body &&
      llvm::none_of(arguments, [](const Value &argument) { return argument.target.has_value(); }))
    return unknown(*call.type, depth());
  if (callee.has(Effect::None)) {
    Operator op = callee.library->computes;
    if (op != Operator::None && arguments.size() == 2 && arguments[0].number && arguments[1].number)
      return operate(op, arguments[0], arguments[1], *call.type, call);
    return unknown(*call.type, deepest, &call);
  }
  bool isRecursive =
      llvm::any_of(frames, [&](const Frame &frame) { return frame.call->callee == &callee; });
  if (callee.has(Effect::InputOutput))
    refuse("side-effect", "it calls " + name + ", whose input or output must stay in order",
           call.span, true);
  else if (callee.has(Effect::HiddenState))
    refuse("side-effect", "it calls " + name + ", whose result depends on when it is called",
           call.span, true);
  else if (!course && (callee.has(Effect::Exits) || callee.neverReturns))
    refuse("early-exit", "it can end the program through " + name, call.span, true);
  else if (callee.library)
    refuse("unknown-call", "it calls " + name + ", whose effects are not modelled", call.span);
  else if (callee.isAmbiguous)
    refuse("unknown-call", "it calls " + name + ", which is weak or has several definitions",
           call.span);
  else if (!callee.body)
    refuse("unknown-call", "it calls " + name + ", whose definition is in none of the files given",
           call.span);

  else if (callee.parameters.size() != arguments.size())
    refuse("unknown-call", "it calls " + name + " with arguments that have no parameter",
           call.span);
  else if (nest.accesses.size() > MostAccesses)
    refuse("too-complex", "the functions that it calls are too large to follow", call.span);
  else
    return isRecursive ? recurse(call, arguments) : inlineCall(call, arguments);
  return unknown(*call.type, depth());
}

/// One walk with unknown arguments stands for all the calls that a function makes to itself.
Value Walker::recurse(const Expr &call, std::vector<Value> arguments) {
  const Function &callee = *call.callee;
  auto giveUp = [&](const char *why) {
    refuse("unknown-call", "it calls " + quote(callee.name) + ", which is recursive and " + why,
           call.span);
    return unknown(*call.type, depth());
  };
  nest.recursiveCall = &call;
  auto isOwn = [&](const Frame &frame) { return frame.call->callee == &callee; };
  const Frame last = *llvm::find_if(llvm::reverse(frames), isOwn);
  // The walk has one of each local variable, however many calls are under way.
  auto isRepeated = [&](const Variable *variable) {
    return variable && variable->isLocal() &&
           std::any_of(llvm::find_if(frames, isOwn), frames.end(), [&](const Frame &frame) {
             return frame.call->callee == variable->function;
           });
  };
  for (auto [argument, earlier, source] : llvm::zip(arguments, last.arguments, call.operands)) {
    if (argument.target && (!earlier.target || !areInOneArray(*argument.target, *earlier.target) ||
                            isRepeated(argument.target->base.object)))
      return giveUp("passes itself other pointers than it was given");
    if (!argument.target) {
      argument = unknown(*source->type, depth());
    } else if (std::vector<Step> &path = argument.target->path;
               !path.empty() && !path.back().field && !source->type->isReference &&
               !source->isImplicit) {
      path.back().index = *unknown(longType(), depth()).number;
      argument.depth = depth();
    } else if (last.standsForAll && *argument.target != *earlier.target) {
      return giveUp("passes itself other pointers than it was given");
    }
  }
  if (last.standsForAll) return unknown(*call.type, depth());

  State before = state;
  auto named = std::pair(definitions, declaredAt);
  size_t known = nest.accesses.size();
  state.reach = state.reach && flag();
  inlineCall(call, arguments, /*standsForAll=*/true);
  state = before;
  definitions = named.first;
  for (auto [variable, at] : named.second) declaredAt[variable] = at;
  for (const Access &access : llvm::drop_begin(nest.accesses, known))
    if (access.isWrite && access.base.isScalarVariable() && !isRepeated(access.base.object) &&
        (named.second.contains(access.base.object) || !access.base.object->isLocal() ||
         access.base.depth == 0))
      return giveUp("changes a variable that is not its own");
  return unknown(*call.type, depth());
}

Value Walker::inlineCall(const Expr &call, const std::vector<Value> &arguments, bool standsForAll) {
  Formula reach = state.reach;
  for (auto [parameter, argument, source] :
       llvm::zip(call.callee->parameters, arguments, call.operands))
    declare(*parameter, convert(argument, *source->type, *parameter->type, nullptr),
            standsForAll ? nullptr : source);
  frames.push_back({&call, arguments, standsForAll});
  walk(*call.callee->body);
  Frame frame = std::move(frames.back());
  frames.pop_back();
  state = merge(state, frame.returned, state.reach);
  state.reach = reach;
  if (call.callee != root.function)
    std::erase_if(state.scalars, [&](const auto &each) {
      return each.first->isLocal() && each.first->function == call.callee;
    });
  // What a return from inside a loop left behind is seen only as far as the caller's loops go.
  for (auto &[variable, value] : state.scalars)
    if (value.depth > depth()) value = unknown(*variable->type, depth());
  bool isNew = !execution && frame.result && frame.result->target &&
               frame.result->target->base.depth > 0 && frame.result->target->base.isUnknown();
  if (isNew) return allocated(*call.type);
  return frame.result && frame.result->depth <= depth() ? *frame.result
                                                        : unknown(*call.type, depth());
}

} // namespace pwadvise::analysis
