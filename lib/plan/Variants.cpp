#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Kind = Expr::Kind;
using Values = std::map<const Variable *, const Expr *>;

/// A struct that is passed by value is copied in every call.
constexpr uint64_t LargestArgument = 1024;

bool isHostObject(const Variable &variable) {
  const Type &type = *variable.type;
  if (!variable.isLocal()) return !type.isPlainData;
  return type.isPointer() && !type.element->isPlainData;
}

/// The object that `place` is a part of, if only members and plain dereferences lead from one to
/// the other.
const Variable *rootOf(const Expr &place) {
  bool goesOn = place.is(Kind::Member) || place.is(Kind::Load) || place.is(Kind::Address) ||
                (place.is(Kind::Element) && place.operands.size() == 1);
  return goesOn ? rootOf(place[0]) : place.variable;
}

bool isInHost(const Expr &place) { return rootOf(place) && isHostObject(*rootOf(place)); }

/// Whether a definition can go just before `user`, and not after its attribute or `extern "C"`.
bool hasRoomBefore(const Function &user) {
  const SourceFile &file = *user.span.file;
  size_t end = user.withTemplateHead().begin;
  for (bool isComment = true; isComment;) {
    end = llvm::StringRef(file.text).take_front(end).rtrim().size();
    auto comment = llvm::find_if(file.comments,
                                 [&](Span each) { return each.begin < end && end <= each.end; });
    isComment = comment != file.comments.end();
    if (isComment) end = comment->begin;
  }
  bool isInLinkage = user.isC && file.isCxx && !user.isMain;
  return !isInLinkage && (end == 0 || llvm::StringRef(";{}:").contains(file.text[end - 1]) ||
                          llvm::any_of(file.preprocessorLines, [&](const PreprocessorLine &line) {
                            return line.span.end == end &&
                                   line.kind != PreprocessorLine::Kind::Pragma;
                          }));
}

/// Whether the body could tell that it is a copy, or would call other overloads if moved.
bool isTiedDown(const Program &program, const Function &function, const Function &user) {
  bool isTied = false;
  forEachStmt(*function.body, [&](const Stmt &stmt) {
    isTied |= stmt.declaresMore && hasWord(stmt.span.text(), "extern");
  });
  forEachExpr(*function.body, [&](const Expr &expr) {
    isTied |= expr.is(Kind::String) ||
              llvm::any_of(expr.measured, [](const Variable *each) { return isHostObject(*each); });
    for (const Function &other : program.functions)
      isTied |= expr.callee && other.name == expr.callee->name && other.memberOf.empty() &&
                !other.declarations.empty() && other.declarations.front().file == user.span.file &&
                other.declarations.front().begin < user.span.begin &&
                (function.span.file != user.span.file ||
                 other.declarations.front().begin > function.span.end);
  });
  return isTied || (readsHostObject(function) && hasWord(function.span.text(), "decltype"));
}

/// Whether the names in the signature of `function` have all appeared before `user`.
bool canDeclareEarlier(const Function &function, const Function &user) {
  const SourceFile &file = *user.span.file;
  std::string text = function.signature.result;
  for (const Span &parameter : function.signature.parameters) (text += " ") += parameter.text();
  std::string_view between =
      std::string_view(file.text).substr(user.span.begin, function.span.begin - user.span.begin);
  for (llvm::StringRef rest = text; !rest.empty();) {
    std::string word = rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; }).str();
    rest = rest.drop_front(std::max<size_t>(word.size(), 1));
    bool isOwn =
        llvm::any_of(function.parameters, [&](const Variable *each) { return each->name == word; });
    if (!word.empty() && !isOwn && hasWord(between, word) &&
        !hasWord(std::string_view(file.text).substr(0, user.span.begin), word) &&
        !llvm::is_contained({"int", "long", "double", "float", "const", "unsigned", "char", "void",
                             "restrict", "size_t"},
                            word))
      return false;
  }
  return true;
}

/// Whether the text of `function` would mean the same just before `user`.
bool canCopy(const Function &function, const Function &user) {
  const Signature &own = function.signature;
  const SourceFile &file = *user.span.file;
  auto isBetween = [&](const PreprocessorLine &line) {
    return line.kind == PreprocessorLine::Kind::Definition && !line.words.empty() &&
           (function.span.file != &file || line.span.begin > function.span.begin) &&
           line.span.begin < user.span.begin && hasWord(function.span.text(), line.words[0]);
  };
  if (!function.span.exact || !user.span.exact || user.isLambda || function.isLambda ||
      own.isTemplate || (function.span.file != &file && function.span.file->isInput) ||
      own.result.find('(') != std::string::npos ||
      llvm::any_of(file.preprocessorLines, isBetween) ||
      !function.body->children.back()->hasBraces || function.body->children.size() > 1 ||
      !llvm::all_of(own.parameters, std::mem_fn(&Span::exact)))
    return false;
  const Scope *place = user.signature.written;
  bool isInClass = place && place->isClass && own.scope == place;
  bool isLater = function.span.file == &file && function.span.begin > user.span.begin && !isInClass;
  if (!hasRoomBefore(user) || (isLater && !canDeclareEarlier(function, user))) return false;
  if (own.scope == place && (!isLater || own.written == place)) return true;
  if (isLater && (place || own.written)) return false;
  return llvm::none_of(std::array{own.scope, place}, [&](const Scope *scope) {
    auto isUsed = [&](const std::string &name) {
      return name != function.name && hasWord(function.span.text(), name);
    };
    return scope && (scope->hasOtherNames || llvm::any_of(scope->names, isUsed) ||
                     (scope == place && function.memberOf.empty() &&
                      llvm::any_of(globalsOf(function), [&](const Variable *each) {
                        return scope->members.contains(each->name);
                      })));
  });
}

/// Whether anything that `function` runs needs something of the host's.
bool needsHost(const Function &function) {
  bool needs = function.body && (!globalsOf(function).empty() || readsHostObject(function));
  if (function.body)
    forEachExpr(*function.body, [&](const Expr &expr) {
      needs = needs || (expr.callee && needsHost(*expr.callee));
    });
  return needs;
}

/// Functions whose names give the same words are numbered.
std::string nameFor(const Program &program, const Function &function, const SourceFile &file) {
  auto stemOf = [](const Function &each) {
    return llvm::StringRef(each.name)
        .take_while([](char c) { return llvm::isAlnum(c) || c == '_'; })
        .trim('_');
  };
  std::vector<std::pair<const SourceFile *, unsigned>> namesakes;
  for (const Function &other : program.functions)
    if (std::pair place(other.span.file, other.span.begin);
        other.body && stemOf(other) == stemOf(function) && !llvm::is_contained(namesakes, place))
      namesakes.push_back(place);
  auto number = llvm::find(namesakes, std::pair(function.span.file, function.span.begin)) -
                namesakes.begin() + 1;
  // A header and a file that includes it may each get a copy.
  const std::string owner = file.isIncluded ? "_" + llvm::sys::path::filename(file.path).str() : "";
  return unusedName(file, stemOf(function).str() + owner + "_device" +
                              (namesakes.size() > 1 ? "_" + std::to_string(number) : ""));
}

/// Makes `call` go to a variant. `pass` gives the text of a value that this needs.
bool redirect(Draft &draft, const Expr &call, const Stmt &at,
              llvm::function_ref<std::optional<std::string>(const Expr &)> pass);

class VariantMaker {
public:
  VariantMaker(Draft &draft, const Function &function)
      : draft(draft), function(function), user(*draft.kernel.loop().function),
        variant{&function, nameFor(draft.context.program, function, *user.span.file)} {}

  std::optional<Variant> make() && {
    bool hasObject = !function.parameters.empty() && function.parameters.front()->isThis();
    if (!canCopy(function, user) || isTiedDown(draft.context.program, function, user) ||
        (hasObject && !isHostObject(*function.parameters.front())))
      return std::nullopt;
    for (auto [parameter, text] :
         llvm::zip(llvm::drop_begin(function.parameters, hasObject), function.signature.parameters))
      if (!isHostObject(*parameter)) variant.parameters.push_back(text);
    variant.globals = globalsOf(function);
    bool isMade = true;
    forEachStmt(*function.body, [&](const Stmt &stmt) { isMade = isMade && convert(stmt); });
    std::erase_if(variant.globals, [](const Variable *global) { return isHostObject(*global); });
    return isMade && llvm::all_of(variant.globals,
                                  [&](const Variable *global) { return canPass(*global); })
               ? std::optional(variant)
               : std::nullopt;
  }

private:
  /// The parameter has the global's name, so the body stays as it is.
  bool canPass(const Variable &global) const {
    const Type &type = *global.type;
    bool isAmiss =
        global.function || global.name != global.identifier() ||
        (!type.isArray() && (type.bytes > LargestArgument ||
                             llvm::any_of(draft.nest().accesses, [&](const Access &access) {
                               return access.isWrite && access.base.object == &global;
                             })));
    forEachExpr(*function.body, [&](const Expr &expr) {
      isAmiss |= (type.isArray() && llvm::is_contained(expr.measured, &global)) ||
                 (type.isArray() && expr.is(Kind::Address) && expr[0].variable == &global);
    });
    // What is returned might be the address of the copy.
    forEachStmt(*function.body, [&](const Stmt &stmt) {
      isAmiss |= stmt.is(Stmt::Kind::Return) && stmt.expr && stmt.expr->type->isPointer() &&
                 !type.isArray() && !type.isPointer();
      isAmiss |= type.isArray() && stmt.form == Stmt::LoopForm::Range && stmt.init &&
                 mentions(*stmt.init, global);
    });
    return !isAmiss && llvm::none_of(draft.context.program.variables, [&](const Variable &own) {
      return own.function == &function && own.name == global.name;
    });
  }

  bool convert(const Stmt &stmt) {
    // `const Grid &u = *this;` only gives the object another name.
    if (stmt.variable && isHostObject(*stmt.variable) && !stmt.variable->name.empty()) {
      if (!stmt.expr || !isInHost(*stmt.expr) || stmt.parent->children.size() > 1 ||
          !stmt.span.exact || !stmt.parent->parent->hasBraces ||
          !draft.context.usage.isNeverChanged(*stmt.variable))
        return false;
      renamed[stmt.variable] = &draft.context.substituted(*stmt.expr, renamed);
      draft.drop(*stmt.expr);
      Span line = stmt.span;
      line.end = line.file->text.find_first_not_of(" \t\r\n", line.end);
      variant.edits.push_back({line, ""});
      return true;
    }
    return llvm::all_of(std::array{stmt.expr, stmt.step},
                        [&](const Expr *expr) { return !expr || convert(*expr, stmt); });
  }

  bool convert(const Expr &expr, const Stmt &at) {
    if (expr.is(Kind::Load) && expr[0].field && !expr[0].field->sharesStorage &&
        expr.type->isScalar() && isInHost(expr)) {
      draft.drop(expr);
      draft.aliased[&expr] = parameterFor(expr);
      return true;
    }
    if (expr.callee && needsHost(*expr.callee)) {
      if (!redirect(draft, expr, at, [&](const Expr &value) {
            return isInHost(value) ? std::optional(parameterFor(value)) : std::nullopt;
          }))
        return false;
      for (const Variant &callee : draft.kernel.variants)
        for (const Variable *global : callee.globals)
          if (callee.function == expr.callee && !llvm::is_contained(variant.globals, global))
            variant.globals.push_back(global);
      return llvm::all_of(draft.redirected[&expr].kept,
                          [&](const Expr *argument) { return convert(*argument, at); });
    }
    bool isOutOfReach = function.signature.scope != user.signature.written &&
                        !function.memberOf.empty() &&
                        ((expr.field && !expr.field->privateTo.empty()) ||
                         (expr.callee && expr.callee->memberOf == function.memberOf));
    return !isOutOfReach && !(expr.variable && isHostObject(*expr.variable)) &&
           llvm::all_of(expr.operands, [&](const Expr *operand) { return convert(*operand, at); });
  }

  std::string parameterFor(const Expr &expr) {
    const Expr &value = draft.context.substituted(expr, renamed);
    std::vector<std::string> taken;
    for (const auto &[name, known] : variant.values) {
      if (sameExpr(*known, value)) return name;
      taken.push_back(name);
    }
    return variant.values.emplace_back(unusedName(*user.span.file, wordsFor(value), taken), &value)
        .first;
  }

  Draft &draft;
  const Function &function, &user;
  Variant variant;
  Values renamed;
};

std::optional<Variant> variantOf(Draft &draft, const Function &function) {
  for (const Variant &known : draft.kernel.variants)
    if (known.function == &function) return known;
  std::optional<Variant> made = VariantMaker(draft, function).make();
  if (made) draft.kernel.variants.push_back(*made);
  return made;
}

bool redirect(Draft &draft, const Expr &call, const Stmt &at,
              llvm::function_ref<std::optional<std::string>(const Expr &)> pass) {
  std::optional<Variant> variant = variantOf(draft, *call.callee);
  if (!variant) return false;
  Draft::Redirection redirection{variant->name};
  Values arguments;
  for (auto [parameter, argument] : llvm::zip(call.callee->parameters, call.operands)) {
    if (!isHostObject(*parameter)) {
      redirection.kept.push_back(argument);
      continue;
    }
    if (!rootOf(*argument) || !draft.context.usage.isNeverChanged(*parameter)) return false;
    arguments[parameter] = argument;
    draft.drop(*argument);
  }
  for (const Variable *global : variant->globals) {
    if (at.function == draft.kernel.loop().function &&
        !draft.context.usage.isNameable(*global, at.isLoop() ? *at.body : at))
      return false;
    redirection.added.push_back(global->name);
  }
  for (const auto &[name, value] : variant->values) {
    std::optional<std::string> text = pass(draft.context.substituted(*value, arguments));
    if (!text) return false;
    redirection.added.push_back(*text);
  }
  draft.redirected[&call] = redirection;
  return true;
}

} // namespace

std::vector<const Variable *> globalsOf(const Function &function) {
  std::vector<const Variable *> globals;
  std::set<const Expr *> folded, bound;

  forEachExpr(*function.body, [&](const Expr &expr) {
    const Variable *loaded = loadedVariable(expr);
    if (isByReference(expr))
      for (const Expr *argument : expr.operands) bound.insert(argument);
    if (loaded && loaded->isFolded && !bound.contains(&expr)) folded.insert(expr.operands[0]);
    if (expr.variable && !expr.variable->isLocal() && !folded.contains(&expr) &&
        !llvm::is_contained(globals, expr.variable))
      globals.push_back(expr.variable);
  });
  return globals;
}

bool isByReference(const Expr &call) {
  return call.callee && call.callee->library &&
         (call.callee->name == "min" || call.callee->name == "max");
}

bool readsHostObject(const Function &function) {
  bool reads = false;
  forEachExpr(*function.body,
              [&](const Expr &expr) { reads |= expr.variable && isHostObject(*expr.variable); });
  return reads;
}

std::optional<Obstacle> callVariant(Draft &draft, const Expr &call) {
  const Stmt *at = nullptr;
  forEachStmt(draft.kernel.loop(), [&](const Stmt &stmt) {
    for (const Expr *expr : {stmt.expr, stmt.step})
      if (expr && anyExpr(*expr, [&](const Expr &part) { return &part == &call; })) at = &stmt;
  });
  auto pass = [&](const Expr &value) -> std::optional<std::string> {
    const Symbol &symbol = draft.context.symbols.named(value);
    if (!draft.nest().invariantValues.contains(&symbol)) return std::nullopt;
    Alias &alias = draft.aliasFor(*symbol.expr);
    alias.symbol = &symbol;
    return alias.variable->name;
  };
  if (redirect(draft, call, *at, pass)) return std::nullopt;
  Obstacle obstacle =
      unsupported("it calls " + quote(call.callee->name) +
                      ", which uses a global or an object in a way that a device cannot",
                  call.span);
  obstacle.advice = "pass the function pointers and numbers";
  return obstacle;
}

} // namespace pwadvise::plan
