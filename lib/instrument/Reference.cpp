#include "instrument/Reference.h"

#include "analysis/Allocation.h"
#include "analysis/FormulaText.h"
#include "analysis/Liveness.h"
#include "emit/Survey.h"
#include "instrument/Rounding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::instrument {
namespace {

using namespace analysis;
using emit::Lines;
using llvm::formatv;

std::string literalOf(llvm::StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream(escaped).write_escaped(text);
  return '"' + escaped + '"';
}

/// The elements of a container go by its name.
std::string labelOf(const Base &base) {
  if (base.rows) return labelOf(base.rows->table);
  if (base.variable() || !base.pointer->expr) return base.name();
  const Expr &pointer = *base.pointer->expr;
  const bool isOwned =
      pointer.is(Expr::Kind::Load) && pointer[0].field && pointer[0].field->isSealed;
  return postfixSpellingOf(isOwned ? pointer[0][0] : pointer);
}

/// Adds the tree of `pw_check_part`s for a type. `place` is an object of it, if one can be named:
/// the text then serves each instantiation of a template, and arrays of any length.
void addParts(Lines &parts, const Type &type, const std::string &name, uint64_t offset,
              const std::string &place) {
  const size_t at = parts.size();
  parts.emplace_back();
  std::string kind = "pw_check_record";
  if (type.isArray()) {
    kind = "pw_check_array";
    addParts(parts, *type.element, "0", 0, place.empty() ? "" : place + "[0]");
  } else if (type.is(Type::Kind::Complex)) {
    const Type half = {.kind = Type::Kind::Floating, .bytes = type.bytes / 2};
    addParts(parts, half, literalOf(".real"), 0, "");
    addParts(parts, half, literalOf(".imag"), half.bytes, "");
  } else if (type.isIntegral() || type.isFloating()) {
    kind = !place.empty() && !type.isEnum ? "PW_CHECK_KIND(" + place + ")"
           : type.isFloating()            ? "pw_check_real"
           : type.isSigned                ? "pw_check_signed"
                                          : "pw_check_unsigned";
  }
  for (const Member &member : type.members)
    addParts(parts, *member.type, literalOf(member.name.empty() ? "" : "." + member.name),
             member.offset, "");
  parts[at] = formatv("{{{0}, {1}, {2}, {3}, {4}}", name, offset,
                      place.empty() ? std::to_string(type.bytes) : "sizeof(" + place + ")", kind,
                      parts.size() - at);
}

class Writer {
public:
  Writer(restructure::Version &version, Stretch all, const Replacement &replacement)
      : version(version), context(version.context), all(all), replacement(replacement) {}

  std::optional<Obstacle> add(const Stmt &loop) {
    if (!loop.isLoop() || !loop.span.exact) return unfit("more than loops has changed here");
    const patterns::Verdict &verdict = version.verdictOn(loop);
    const Nest &nest = verdict.nest;
    if (!nest.obstacles.empty() || nest.loops.empty() || all.hasJumpOut())
      return unfit("the original loop may do more than compute, so it cannot be run twice");

    Rounding rounding = roundingOf(verdict, replacement.keepsInsides);
    if (replacement.keepsOrder) rounding = {.mathPrecision = rounding.mathPrecision};
    mathPrecision = narrowerOf(mathPrecision, rounding.mathPrecision);
    // What an earlier loop has left, this one reads.
    precision = narrowerOf(precision, rounding.precision);

    context.solver.renewBudget();
    Formula assumed = everyLoopRuns(context, nest);
    Survey survey;
    Lines notes;
    std::set<std::string> temporaries;
    for (const auto &[base, accesses] : sharedAccessesIn(nest, nest.root())) {
      if (!writes(accesses)) continue;
      if (isScratch(verdict, base, accesses)) {
        temporaries.insert(base.name());
        continue;
      }
      // A float is held to its own precision anyway, so this serves each instantiation.
      const unsigned own =
          narrowerOf(precision, rounding.sharedBases.contains(base) ? sizeof(double) : 0);
      std::string note = base.rows ? noteRows(nest, accesses, assumed, survey, own)
                                   : noteSection(nest, accesses, assumed, survey, own);
      (note.empty() ? reference.omitted : notes).push_back(note.empty() ? base.name() : note);
      if (!note.empty()) llvm::append_range(notes, noteOutputs(base, own));
    }
    precision = narrowerOf(precision, rounding.sharedPrecision);

    const emit::Layout layout(loop);
    Lines lines = emit::linesOf(survey, loop, layout, "");
    llvm::append_range(lines, notes);
    reference.text += guarded(lines, nest, assumed);
    if (replacement.editedLoop)
      reference.text += Writer(*replacement.version,
                               {replacement.editedLoop, replacement.editedLoop}, replacement)
                            .noteEditedWrites(loop, temporaries);
    reference.text += textOfLoop(loop, rounding) + "\n";
    reference.surveys.push_back(std::move(survey));
    return std::nullopt;
  }

  Reference finish() {
    reference.text = formatv("double pw_check_scale = 0;\n{0}pw_check_finish(pw_check_scale, {1});",
                             reference.text, mathPrecision);
    return std::move(reference);
  }

private:
  static Obstacle unfit(std::string why) { return {.message = std::move(why)}; }

  static std::string guarded(const Lines &lines, const Nest &nest, Formula assumed) {
    for (const Requirement &requirement : nest.requirements)
      assumed = assumed && requirement.condition;
    return formatv("if ({0}) {{\n{1}\n}\n", textOf(assumed), llvm::join(lines, "\n"));
  }

  /// What the replacement of `original` writes, of the variables that the original program has.
  std::string noteEditedWrites(const Stmt &original, const std::set<std::string> &temporaries) {
    const patterns::Verdict &verdict = version.verdictOn(*all.first);
    const Nest &nest = verdict.nest;
    if (!nest.obstacles.empty() || nest.loops.empty() || all.hasJumpOut()) return "";
    context.solver.renewBudget();
    const Formula assumed = everyLoopRuns(context, nest);
    Lines notes;
    for (const auto &[base, accesses] : sharedAccessesIn(nest, nest.root())) {
      const Variable *variable = base.isUnknown() || base.rows ? nullptr : base.variable();
      if (!variable || !writes(accesses) || temporaries.contains(base.name()) ||
          isScratch(verdict, base, accesses) || !original.span.file->uses(variable->name))
        continue;
      Survey survey;
      std::string note = noteSection(nest, accesses, assumed, survey, 0);
      if (survey.ranges.empty()) notes.push_back(std::move(note));
    }
    return guarded(notes, nest, assumed);
  }

  /// A clause may copy back more of `base` than the loop has written.
  Lines noteOutputs(const Base &base, unsigned precision) const {
    const Variable *variable = base.rows ? nullptr : base.variable();
    Lines notes;
    if (!variable || !(variable->type->isArray() || variable->type->isPointer()) ||
        variable->type->isReference || variable->type->isIterator)
      return notes;
    for (const auto &[name, first, length] : replacement.outputs) {
      if (name != variable->name || (length.empty() && !variable->type->isArray())) continue;
      const std::string range = length.empty() ? formatv("0, sizeof {0} / sizeof *{0}", name).str()
                                               : formatv("{0}, {1}", first, length).str();
      notes.push_back(
          noteOf(name, *variable->type->element, name, range + ", -1", true, precision));
    }
    return notes;
  }

  /// A temporary whose last value nothing reads need not have one.
  bool isScratch(const patterns::Verdict &verdict, const Base &base, const Accesses &accesses) {
    if (base.object && (base.object->type->isPointer() || base.object->isRegister ||
                        verdict.loop->contains(base.object->declaration)))
      return true;
    if (base.rows || base.isUnknown()) return false;
    const bool isTemporary =
        base.isScalarVariable() || (base.object && verdict.parallelism.find(*base.object)) ||
        llvm::any_of(accesses, [&](const Access *read) {
          return !read->isWrite && llvm::any_of(accesses, [&](const Access *write) {
            return write->isWrite && write < read && write->statement != read->statement;
          });
        });
    return isTemporary && (base.object ? !isLiveAfter(context, *base.object, *all.last)
                                       : areDeadAfter(context, {base}, all));
  }

  /// A statement that hands over `count` elements from `first`. One that is no array has a name.
  static std::string noteOf(const std::string &name, const Type &element, const std::string &zeroth,
                            const std::string &range, bool isArray, unsigned precision) {
    Lines parts;
    addParts(parts, element, isArray ? "0" : "\"\"", 0, "(" + zeroth + ")[0]");
    return formatv("{{ const struct pw_check_part pw_check_type[] = {{{0}};\n"
                   "pw_check_data({1}, {2}, {3}, pw_check_type, {4}); }",
                   llvm::join(parts, ", "), literalOf(name), zeroth, range, precision);
  }

  /// Empty if the range cannot be told beforehand, as the next is.
  std::string noteSection(const Nest &nest, const Accesses &accesses, const Formula &assumed,
                          Survey &survey, unsigned precision) {
    const Base &base = accesses.front()->base;
    const Variable *variable = base.isUnknown() ? nullptr : base.variable();
    if (base.isUnknown() || (!variable && !base.pointer->expr) ||
        (variable && !context.usage.isNameable(*variable, *nest.root().stmt)))
      return "";
    Accesses written;
    llvm::copy_if(accesses, std::back_inserter(written), std::mem_fn(&Access::isWrite));
    // A section may be copied back whole, so what lies between the writes is compared too.
    OrObstacle<Footprint> section = footprintOf(context, nest, accesses, assumed);
    if (!section || section->overreach)
      section = measure(context, nest, written, assumed, survey, /*mayOverreach=*/false);
    if (!section) return "";

    const Type &type = base.object ? *base.object->type : *base.pointer->type;
    const std::string name = variable ? variable->name : postfixSpellingOf(*base.pointer->expr);
    if (base.object ? section->isWhole || !type.isArray() : type.isReference)
      return noteOf(name, base.object ? type : *type.element, "&" + name, "0, 1, -1", false,
                    precision);
    if (type.element->bytes == 0 && !type.element->isArray()) return "";
    const bool isOne = !base.object && section->first.isFalse() && section->length.isTrue() &&
                       type.element->is(Type::Kind::Record);
    return formatv("if ({0}) {1}", textOf(section->condition),
                   noteOf(isOne ? "(*" + labelOf(base) + ")" : labelOf(base), *type.element,
                          type.isIterator ? "&*" + name : name,
                          textOf(section->first) + ", " + textOf(section->length) + ", -1", !isOne,
                          precision));
  }

  std::string noteRows(const Nest &nest, const Accesses &accesses, const Formula &assumed,
                       Survey &survey, unsigned precision) {
    const Base &base = accesses.front()->base;
    const Type &element = *base.rows->symbol->type->element;
    Survey extended = survey;
    OrObstacle<Survey::RowList> list = listRows(context, nest, accesses, assumed, extended);
    if (!list || list->overreach || element.bytes == 0) return "";
    survey = std::move(extended);
    Lines parts;
    addParts(parts, element, "0", 0, "");
    return formatv(
        "{{ const struct pw_check_part pw_check_type[] = {{{0}};\n"
        "struct pw_row *pw_check_row = {1}.row;\n"
        "for (; pw_check_row < {1}.row + {1}.count; pw_check_row++)\n"
        "pw_check_data({2}, pw_check_row->start - pw_check_row->offset, pw_check_row->offset / {3},"
        " pw_check_row->bytes / {3}, pw_check_row->index, pw_check_type, {4}); }",
        llvm::join(parts, ", "), list->name, literalOf(labelOf(base)), element.bytes, precision);
  }

  static std::string textOfLoop(const Stmt &loop, const Rounding &rounding) {
    std::vector<Edit> edits;
    auto wrap = [&](const patterns::Update &update, const char *form) {
      const Span span = update.statement->span;
      edits.push_back({span, formatv(form, update.places.front()->span.text(), span.text())});
    };
    for (const patterns::Update &sum : rounding.sums)
      wrap(sum, "{{ PW_CHECK_BEFORE(({0})); {1} PW_CHECK_AFTER(); }");
    for (const patterns::Update &total : rounding.totals)
      wrap(total, "{{ {1} PW_CHECK_SCALE(({0})); }");
    // The replacement has the same labels.
    std::string labels;
    forEachStmt(loop, [&](const Stmt &stmt) {
      if (stmt.is(Stmt::Kind::Label)) labels += "__label__ " + stmt.name + "; ";
    });
    return "{ " + labels + emit::applied(loop.span, edits) + "\n}";
  }

  restructure::Version &version;
  Context &context;
  const Stretch all;
  const Replacement &replacement;
  Reference reference;
  unsigned precision = 0, mathPrecision = 0;
};

} // namespace

OrObstacle<Reference> referenceFor(restructure::Version &version,
                                   const std::vector<const Stmt *> &loops,
                                   const Replacement &replacement) {
  Writer writer(version, {loops.front(), loops.back()}, replacement);
  for (const Stmt *loop : loops)
    if (std::optional<Obstacle> obstacle = writer.add(*loop)) return *obstacle;
  return writer.finish();
}

} // namespace pwadvise::instrument
