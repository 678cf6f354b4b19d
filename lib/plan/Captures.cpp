// Lists what a CUDA kernel takes from the function that it has left.

#include "plan/Tuner.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Kind = Capture::Kind;
using Sharing = patterns::Scoped::Sharing;

bool isNumber(const Type &type) { return type.isIntegral() || type.isFloating(); }

/// The loops whose headers give way to ones that declare the counter.
std::vector<Header> newHeadersOf(const Kernel &kernel) {
  std::vector<Header> all;
  if (kernel.scaffold)
    for (const Scaffold::Line &line : kernel.scaffold->lines)
      if (line.counter) all.push_back({line.loop, line.counter});
  if (kernel.group)
    for (const SharedLoop &shared : kernel.group->loops)
      all.push_back({shared.loop, shared.counter});
  if (!kernel.mapping) return all;
  llvm::append_range(all, kernel.mapping->band);
  if (const auto *parts = std::get_if<Parts>(&kernel.mapping->form)) all.push_back(parts->inner);
  if (const auto *product = std::get_if<Product>(&kernel.mapping->form)) {
    all.push_back(product->inner);
    llvm::append_range(all, product->box);
  }
  return all;
}

/// Those that the kernel's new code computes.
std::vector<Formula> formulasIn(const Kernel &kernel) {
  const Shape &shape = kernel.shape;
  std::vector<Formula> all = {shape.turns};
  for (const Header &header : newHeadersOf(kernel))
    all.insert(all.end(), {header.first, header.count});
  for (const Stepping &stepping : shape.steppings) all.push_back(stepping.value);
  for (const Accumulator &accumulator : kernel.accumulators) all.push_back(accumulator.existsIf);
  for (const Partial &partial : shape.partials)
    if (partial.section) all.insert(all.end(), {partial.section->first, partial.section->length});
  if (!kernel.lastValues.carried.empty()) all.push_back(kernel.lastValues.isLast);
  if (kernel.scaffold)
    for (const Scaffold::Line &line : kernel.scaffold->lines)
      all.insert(all.end(), {line.value, line.end});
  return all;
}

class CapturePlanner {
public:
  explicit CapturePlanner(Draft &draft)
      : draft(draft), kernel(draft.kernel), loop(kernel.loop()), headers(newHeadersOf(kernel)) {}

  std::optional<Obstacle> plan() {
    findUses();
    for (const Formula &formula : formulasIn(kernel)) addSymbols(formula, false);
    if (const auto *grid = kernel.mapping ? std::get_if<Grid>(&kernel.mapping->form) : nullptr)
      for (const Grid::Dimension &dimension : grid->dimensions) addSymbols(dimension.size, true);
    for (const Alias &alias : kernel.aliases) use(*alias.variable);
    for (const Variable *pointer : kernel.pointersByValue) use(*pointer);
    if (kernel.failures.first) use(*kernel.failures.first);
    for (const Partial &partial : kernel.shape.partials)
      if (!partial.start.empty() && !partial.section)
        addNumber(partial.start, partial.start, *partial.variable->type);

    for (const Region &region : kernel.regions)
      if (region.condition.empty()) addTransfer(region.transfer);
    for (const Transfer &transfer : kernel.transfers) addTransfer(transfer);
    for (const Variable *variable : std::exchange(variables, {})) add(*variable);
    addLambdas();
    std::vector<Capture> data;
    for (const Capture &each : std::exchange(kernel.captures, {}))
      (each.kind == Kind::Value ? kernel.captures : data).push_back(each);
    llvm::append_range(kernel.captures, data);
    return obstacle;
  }

private:
  bool isInside(const Variable &variable) const {
    return loop.contains(variable.declaration) ||
           (variable.span.file && loop.span.contains(variable.span));
  }

  void use(const Variable &variable) {
    if (!variable.name.empty() && !isInside(variable) && !llvm::is_contained(variables, &variable))
      variables.push_back(&variable);
  }

  void useIn(const Expr &expr, const Stmt &at) {
    for (const Variable *variable : expr.measured) use(*variable), wholes.insert(variable);
    if (expr.is(Expr::Kind::Address) || (expr.is(Expr::Kind::Decay) && isInRangeHeader(at)))
      wholes.insert(expr[0].variable), addressed.insert(expr[0].variable);
    const bool isCounter = llvm::any_of(headers, [&](const Header &header) {
      return header.counter == expr.variable && header.loop->contains(&at);
    });
    if (!expr.variable || isCounter) return;
    use(*expr.variable);
    mentions[expr.variable].push_back(&expr);
  }

  void findUses() {
    forEachStmt(loop, [&](const Stmt &stmt) {
      for (const Expr *whole : {stmt.expr, stmt.step})
        if (whole)
          forEachExpr(*whole, [&](const Expr &expr) {
            if (!draft.replaced.contains(&expr)) useIn(expr, stmt);
            auto redirection = draft.redirected.find(&expr);
            for (const Variant &variant : kernel.variants)
              if (redirection != draft.redirected.end() && variant.function == expr.callee)
                for (const Variable *global : variant.globals) use(*global);
          });
    });
    for (const Stepping &stepping : kernel.shape.steppings)
      if (stepping.step)
        forEachExpr((*stepping.step)[1], [&](const Expr &expr) { useIn(expr, loop); });
    // A declaration's own type may be measured or copied from a variable.
    const std::set<std::string> words = wordsIn(loop.span.text());
    if (llvm::any_of(std::array{"decltype", "typeof", "__typeof__", "sizeof", "auto"},
                     [&](const char *word) { return words.contains(word); }))
      wholes.insert(variables.begin(), variables.end());
  }

  void addSymbols(const Formula &formula, bool isOnlyLaunched) {
    for (const Symbol *symbol : formula.symbols()) {
      if (symbol->variable && symbol->kind != Symbol::Kind::Index) use(*symbol->variable);
      if (symbol->expr && !symbol->variable)
        forEachExpr(*symbol->expr, [&](const Expr &expr) { useIn(expr, loop); });
      if (llvm::is_contained(llvm::make_first_range(kernel.shape.locals), symbol->name) &&
          !find(symbol->name))
        addNumber(symbol->name, symbol->name, longType()).isOnlyLaunched = isOnlyLaunched;
    }
  }

  const Capture *find(const std::string &text) const {
    auto found = std::ranges::find(kernel.captures, text, &Capture::text);
    return found == kernel.captures.end() ? nullptr : &*found;
  }

  /// A class, such as `std::complex`, cannot be an argument of a C function.
  Capture &addNumber(const std::string &name, const std::string &text, const Type &type,
                     bool mayBeClass = false) {
    if (isNumber(type) && !mayBeClass)
      return kernel.captures.emplace_back(Kind::Value, name, &type, text);
    return kernel.captures.emplace_back(Kind::Object, name, &type, text,
                                        Transfer{{.isWhole = true}, Transfer::Direction::In, text});
  }

  /// A name with `::` would not find a parameter, nor would one that is implicitly a member's.
  std::string nameOf(const Variable &variable) {
    const std::vector<const Expr *> &own = mentions[&variable];
    if (variable.isThis()) {
      const std::string name = draft.declare("own_object").name;
      std::set<unsigned> done;
      for (const Expr *each : own) {
        Span span = each->span;
        const bool isWritten = span.text() == "this";
        if (!isWritten) span.end = span.begin;
        if (loop.span.contains(span) && !isInAccessor(*each) && done.insert(span.begin).second)
          kernel.replacements.push_back({span, isWritten ? name : name + "->"});
      }
      return name;
    }
    if (llvm::none_of(own, [&](const Expr *each) {
          return each->span.exact ? each->span.text().find_first_of(":.>") != std::string_view::npos
                                  : variable.name != variable.identifier();
        }))
      return variable.identifier();
    const std::string name = draft.declare(variable.name).name;
    for (const Expr *each : own) draft.aliased[each] = name;
    return name;
  }

  bool isInAccessor(const Expr &expr) const {
    bool isInside = false;
    forEachExpr(loop, [&](const Expr &outer) {
      isInside |= (outer.accessor || draft.redirected.contains(&outer)) &&
                  anyExpr(outer, [&](const Expr &part) { return &part == &expr; });
    });
    return isInside;
  }

  /// Of an array that the rewrite declares.
  const Type *elementOf(const std::string &name) const {
    static const Type flag{.kind = Type::Kind::Integer, .spelling = "char", .bytes = 1};
    for (const Partial &partial : kernel.shape.partials)
      if (partial.results == name)
        return partial.section ? partial.variable->type->element : partial.variable->type;
    for (const ScanPlan &planned : kernel.shape.scans)
      if (planned.totals == name) return planned.running->type;
    for (const RowCopy &rows : kernel.rowCopies)
      if (rows.alias->name == name) return rows.rowType;
    return llvm::is_contained(
               llvm::map_range(kernel.shape.selections, std::mem_fn(&SelectionPlan::flags)), name)
               ? &flag
               : nullptr;
  }

  void addTransfer(Transfer transfer) {
    const Base &base = transfer.section.base;
    if (const Type *element = elementOf(transfer.name)) {
      if (transfer.section.isWhole) transfer.section = {.length = kernel.shape.blocks};
      kernel.captures.push_back({Kind::Elements, transfer.name, element, transfer.name, transfer});
      return;
    }
    auto named = llvm::find_if(variables, [&](const Variable *each) {
      return each->name == transfer.name && !isPrivate(*each);
    });
    const Variable *variable = named != variables.end()      ? *named
                               : base.object || base.pointer ? base.variable()
                                                             : nullptr;
    if (!variable) {
      if (base.pointer)
        kernel.captures.push_back({Kind::Member, draft.declare(transfer.name).name,
                                   base.pointer->type->element, transfer.name, transfer});
      return;
    }
    addData(*variable, transfer);
    kernel.captures.back().isUnaliased =
        (base.object || base.pointer) && !mayHaveTwin(draft, base) &&
        (!transfer.section.isWritten || !(kernel.scaffold || kernel.group));
  }

  void addData(const Variable &variable, const std::optional<Transfer> &transfer) {
    const Type &type = variable.type->isReference ? *variable.type->element : *variable.type;
    const bool isVaried = (type.isArray() && type.bytes == 0 && type.extent) ||
                          (type.element && type.element->isArray() && type.element->bytes == 0);
    const bool isWhole = !type.element || (transfer && transfer->section.isWhole) ||
                         (type.isArray() && type.bytes > 0 && wholes.contains(&variable));
    bool isMeasured = false;
    forEachExpr(loop, [&](const Expr &expr) {
      isMeasured |= !draft.replaced.contains(&expr) && llvm::is_contained(expr.measured, &variable);
    });
    if (isVaried && isMeasured)
      obstacle = unsupported("it measures " + quote(variable.name) + ", whose length varies",
                             variable.span);
    kernel.captures.push_back({isWhole ? Kind::Object : Kind::Elements, nameOf(variable),
                               isWhole ? &type : type.element, variable.name, transfer});
    std::erase(variables, &variable);
  }

  const patterns::Scoped *scopedOf(const Variable &variable) const {
    for (const Level &level : kernel.levels)
      for (const patterns::Scoped &scoped : level.scoped)
        if (scoped.variable == &variable) return &scoped;
    return nullptr;
  }

  bool isPrivate(const Variable &variable) const {
    const patterns::Scoped *scoped = scopedOf(variable);
    return scoped && scoped->sharing != Sharing::NoClause;
  }

  void add(const Variable &variable) {
    const Type &type = *variable.type;
    const patterns::Scoped *scoped = scopedOf(variable);
    const Sharing sharing = scoped ? scoped->sharing : Sharing::FirstPrivate;
    auto capture = [&](Kind kind) -> Capture & {
      return kernel.captures.emplace_back(kind, nameOf(variable), &type, variable.name);
    };
    if ((variable.isPlainConstant && !addressed.contains(&variable)) || isClosure(variable)) return;
    if (sharing == Sharing::Private)
      capture(Kind::Private).text.clear();
    else if (sharing == Sharing::Reduction)
      capture(Kind::Total).op = scoped->op;
    else if (sharing != Sharing::FirstPrivate)
      return; // The shape declares it.
    else if (scoped && !isNumber(type) && !type.isPointer())
      capture(Kind::Copied).transfer = {{.isWhole = true}, Transfer::Direction::In, variable.name};
    else if (type.isScalar() && !type.isPointer())
      addNumber(nameOf(variable), variable.name, type, isClassElsewhere(variable));
    else
      addData(variable, std::nullopt);
  }

  /// All instantiations of a template share the text of their launchers' call.
  bool isClassElsewhere(const Variable &variable) const {
    return loop.function->isInstantiation &&
           llvm::any_of(draft.context.program.variables, [&](const Variable &twin) {
             return twin.type->isClass && twin.span.file == variable.span.file &&
                    twin.span.begin == variable.span.begin;
           });
  }

  static bool isClosure(const Variable &variable) {
    return variable.type->identity.find("(lambda") != std::string::npos;
  }

  /// A lambda without captures is declared again.
  void addLambdas() {
    forEachStmt(*loop.function->body, [&](const Stmt &stmt) {
      if (stmt.variable && !loop.contains(&stmt) &&
          llvm::any_of(kernel.callees, [&](const Function *callee) {
            return callee->isLambda && stmt.span.contains(callee->span);
          }))
        kernel.captures.push_back({Kind::Private, stmt.variable->name, stmt.variable->type,
                                   std::string(stmt.parent->span.text())});
    });
  }

  Draft &draft;
  Kernel &kernel;
  const Stmt &loop;
  const std::vector<Header> headers;
  std::vector<const Variable *> variables;
  std::map<const Variable *, std::vector<const Expr *>> mentions;
  std::set<const Variable *> wholes;    ///< A pointer to their first element would not do.
  std::set<const Variable *> addressed; ///< A constant has no address on the device.
  std::optional<Obstacle> obstacle;
};

} // namespace

std::optional<Obstacle> chooseCaptures(Draft &draft) {
  if (draft.kernel.target != Target::Cuda) return std::nullopt;
  return CapturePlanner(draft).plan();
}

} // namespace pwadvise::plan
