#pragma once

#include "model/Contents.h"
#include "model/Directive.h"
#include "model/Stmt.h"

#include <algorithm>
#include <deque>
#include <set>

namespace pwadvise {

struct Variable {
  enum class Storage { Automatic, Parameter, Static, ThreadLocal };

  std::string name; ///< With its namespaces and classes.
  const Type *type = nullptr;
  Span span;
  Visibility visibility; ///< Of one at file scope.
  Storage storage = Storage::Automatic;
  bool isExternal = false; ///< Files that were not given may name it.
  bool isDefined = true;
  bool isRegister = false;
  bool isFolded = false; ///< A C++ constant, whose value is built into the code that loads it.
  /// A number whose declaration names only constants, so that another file can repeat it.
  bool isPlainConstant = false;
  /// Another name may denote its storage, or code that the model omits may use it.
  bool isExposed = false;
  const Stmt *declaration = nullptr; ///< Of a variable declared in a block.
  const Function *function = nullptr;
  const Expr *initialiser = nullptr;

  bool isThis() const { return name == "this"; }
  std::string identifier() const { return name.substr(name.rfind(':') + 1); }
  /// Whether each call of its function has one of its own.
  bool isLocal() const { return storage == Storage::Automatic || storage == Storage::Parameter; }
};

/// What is known about a function of the C or C++ library.
struct LibraryRole {
  enum class Effect {
    None,          ///< Computes a value from the values of its arguments.
    Allocates,     ///< Returns a new block whose size is the product of `sizeArguments`.
    AllocatesInto, ///< The same, but stores the address through its first argument.
    InputOutput,   ///< Must happen in order.
    HiddenState,   ///< `rand`, clocks.
    Exits,
    CallsBackAtExit, ///< `atexit`, `signal`.
    StartsThread,
    JumpsBack, ///< `setjmp`.
    Releases,  ///< `free`, `realloc`.
    Waits,     ///< For transfers that earlier calls began.
    Other,
  };

  /// What it is to OpenMP or OpenACC.
  enum class Runtime {
    None,
    ThreadNumber,
    ThreadCount,
    TeamNumber,
    TeamCount,
    AsksPlace, ///< Such as whether it runs in parallel, or on a device.
    SetsThreadCount,
    Locks,
    Unlocks,
    Waits,     ///< For what runs asynchronously.
    FindsData, ///< It says whether, or where, its first argument is on a device.
    MovesData, ///< Or deals in addresses on a device.
    Harmless,
  };

  /// An argument that points to as many bytes as the product of some others.
  struct Buffer {
    unsigned argument;
    std::vector<unsigned> sizeArguments;
    bool isWritten = false;
    bool isPending = false; ///< It is still in use when the call returns.
    bool isFilled = false;  ///< Every byte is written.
  };

  Effect effect = Effect::Other;
  std::vector<Buffer> buffers;
  Operator computes = Operator::None; ///< `Min`, `Max`, or `Add` for `fma`.
  std::vector<unsigned> sizeArguments;
  bool outlivesCall = false; ///< It goes on using memory in a way that `buffers` does not describe.
  bool maySetErrno = false;
  bool reportsThroughErrno = false; ///< Code that reads `errno` next is asking about this call.
  bool readsErrno = false;
  bool runsOnDevices = false;
  bool isReentrant = true; ///< Threads may call it at once.
  Runtime runtime = Runtime::None;
};

/// A class or a namespace of the program's own.
struct Scope {
  bool isClass = false;
  /// The names that mean something here, without an object, and not at file scope.
  std::set<std::string> names;
  std::set<std::string> members; ///< Those that need an object.
  bool hasOtherNames = false;    ///< Through `using namespace`.

  bool hides(const std::string &name) const {
    return names.contains(name) || members.contains(name);
  }
};

/// What it takes to write another function like this one.
struct Signature {
  Span start; ///< Where an attribute can go.
  std::string result;
  std::vector<Span> parameters;   ///< Without their defaults, and without `this`.
  const Scope *scope = nullptr;   ///< In which the body's names are looked up; none for the file's.
  const Scope *written = nullptr; ///< In which the definition stands.
  bool isTemplate = false;        ///< It has template parameters of its own.
  std::vector<std::string> namespaces; ///< As a `Declaration` has them.
  std::vector<std::string> classes;    ///< Of which it is a member, and their bases.
  std::vector<TemplateArgument> arguments;
};

struct Function {
  std::string name;
  Span span;            ///< The whole definition.
  std::string memberOf; ///< The identity of the class whose private members it can use.
  std::vector<const Variable *> parameters; ///< `this` first, if it has one.
  std::vector<const Variable *> captures;   ///< What a lambda uses of the function around it.
  const Stmt *body = nullptr; ///< A constructor's initialisers, then the body as it is written.
  std::optional<LibraryRole> library;
  std::vector<Assumption> assumptions;
  std::vector<Span> declarations;
  Signature signature;
  const SourceFile *unit = nullptr; ///< The input with which its body was compiled.
  /// Of one that has loops, and of which other units may have their own: its name to a linker, and
  /// a hash of all that its code means here.
  std::string symbol, form;
  bool isMain = false;
  bool isC = false; ///< It has C linkage, so it throws nothing.
  bool isLambda = false;
  bool runsAtExit = false;
  bool isExternal = false;
  bool isConstexpr = false;
  bool neverReturns = false;
  bool isInstantiation = false;
  /// Another function has the same text: in another unit, or where a header is included again.
  bool hasTwins = false;
  bool isAmbiguous = false;      ///< It stands for whichever of several definitions is linked.
  bool isUnusedTemplate = false; ///< Its types are not known, so its body is only an outline.
  bool hasIndirectCallers = false;

  /// The definition, with any `template <...>` before it.
  Span withTemplateHead() const {
    auto whole = std::ranges::find_if(declarations, [&](Span each) { return each.contains(span); });
    return whole == declarations.end() ? span : *whole;
  }

  const Assumption *purity() const {
    auto found = std::ranges::find(assumptions, Assumption::Kind::Pure, &Assumption::kind);
    return found == assumptions.end() ? nullptr : &*found;
  }
  /// Whether it is a library function that may run the program's own code, or write anywhere.
  bool isUnmodelled() const {
    using enum LibraryRole::Effect;
    return has(Other) || has(Waits) || has(Releases) || has(CallsBackAtExit) || has(StartsThread);
  }
  bool has(LibraryRole::Effect effect) const { return library && library->effect == effect; }
};

inline bool canUse(const Function &user, const Field &field) {
  if (field.privateTo.empty() || field.privateTo == user.memberOf) return true;
  const Variable *self = user.parameters.empty() ? nullptr : user.parameters.front();
  return field.isProtected && self && self->isThis() &&
         self->type->element->isKindOf({.identity = field.privateTo});
}

/// Every file that was given, as one program. Things with external linkage appear once; each
/// instantiation of a template is a function of its own.
struct Program {
  Program() = default;
  Program(const Program &) = delete;

  std::deque<SourceFile> files;
  std::deque<Type> types;
  std::deque<Field> fields;
  std::deque<Scope> scopes;
  std::deque<Variable> variables;
  std::deque<Function> functions;
  std::deque<Expr> expressions;
  std::deque<Stmt> statements;
  std::deque<Directive> directives; ///< Empty unless the parser was asked for them.
  std::deque<Contents> units;       ///< Empty unless it was parsed for CUDA.
  const Variable *errnoVariable = nullptr;
  bool isPartial = false; ///< Some of the project's files are known to be missing from it.
};

/// The loops of the inputs and of the project's headers, in the order of the text.
std::vector<const Stmt *> loopsOf(const Program &program);

} // namespace pwadvise
