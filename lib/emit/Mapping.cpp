#include "emit/Mapping.h"

#include "analysis/FormulaText.h"
#include "emit/Declare.h"
#include "emit/Scaffold.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::emit {
namespace {

using analysis::operandTextOf;
using analysis::textOf;
using llvm::formatv;
using plan::Header;
using plan::WarpThreads;
using Texts = std::vector<std::string>;

/// The names and the arithmetic of one mapping.
class Vocabulary {
public:
  explicit Vocabulary(const plan::Kernel &kernel)
      : kernel(kernel), mapping(*kernel.mapping), file(*kernel.loop().span.file),
        index(mapping.isNarrow ? "unsigned" : "long"), point(name("point_number")),
        points(name("point_count")), team(name("team_number")), thread(name("thread_number")),
        word(name("tile_word")) {
    for (const Header &header : mapping.band) counts.push_back(countOf(header));
  }

  Lines prelude() const {
    Lines lines = {"/* pwadvise: " + purposeOf(mapping) + " */"};
    for (const Header &header : mapping.band)
      if (hasOwnCount(header))
        lines.push_back(
            formatv("const {0} {1} = {2};", index, countOf(header), textOf(header.count)));
    if (const auto *staging = std::get_if<plan::Staging>(&mapping.form)) {
      bool isWide = llvm::all_of(staging->arrays, [](const plan::Staging::Array &array) {
        return array.variable->type->element->alignment == 8;
      });
      lines.push_back(
          formatv("typedef {0} __attribute__((may_alias)) {1};", isWide ? "long" : "int", word));
      for (const plan::Staging::Array &array : staging->arrays) {
        lines.push_back(formatv("enum {{ {0} = sizeof *{1} / sizeof({2}) };", wordsOf(array),
                                array.variable->name, word));
        lines.push_back(formatv("enum {{ {0} = ({1} * {2} - 1) / {3} + 1 };", turnsOf(array),
                                staging->tile, wordsOf(array), kernel.launch.threads));
      }
      for (const plan::Staging::Array &array : staging->arrays)
        lines.push_back(formatv("{0}(__alignof__(*{1}) >= sizeof({2}), \"it is copied in words\");",
                                file.isCxx ? "static_assert" : "_Static_assert",
                                array.variable->name, word));
    } else if (!std::holds_alternative<plan::Parts>(mapping.form)) {
      lines.push_back(formatv("const {0} {1} = {2}{3};", index, points,
                              mapping.isNarrow || radices().size() == 1 ? "" : "(long)",
                              llvm::join(radices(), " * ")));
    }
    if (std::holds_alternative<plan::Strides>(mapping.form))
      lines.push_back(formatv("const {0} {1} = {2};", index, name("thread_count"),
                              textOf(kernel.launch.teams * kernel.launch.threads)));
    for (const plan::Bins::Array *array : storedBinsOf(mapping)) {
      const auto &bins = std::get<plan::Bins>(mapping.form);
      const std::string row = name(*array->variable, "_row");
      lines.push_back(
          formatv("typedef __typeof__(*{0}) {1}[{2}];", array->variable->name, row, bins.room));
      lines.push_back(formatv("{0} *{1} = ({0} *)PW_RESIZE(0, {2} * sizeof *{1});", row,
                              array->store, operandTextOf(bins.teams * bins.copies)));
    }
    return lines;
  }

protected:
  std::string name(const std::string &stem) const {
    return unusedName(file, stem, kernel.survey.takenNames);
  }
  std::string name(const Variable &variable, const char *role) const {
    return name(variable.identifier() + role);
  }
  std::string countOf(const Header &header) const {
    return hasOwnCount(header) ? name(*header.counter, "_turns") : operandTextOf(header.count);
  }
  bool hasOwnCount(const Header &header) const {
    return mapping.isNarrow && !header.count.constant();
  }
  std::string wordsOf(const plan::Staging::Array &array) const {
    return name(*array.variable, "_words");
  }

  std::string turnsOf(const plan::Staging::Array &array) const {
    return name(*array.variable, "_words_each");
  }

  /// The number of values of each digit of a point's number.
  Texts radices() const {
    Texts all = counts;
    if (const auto *lanes = std::get_if<plan::Lanes>(&mapping.form))
      all.push_back(std::to_string(lanes->count));
    if (int64_t rows = rowsOf(mapping); rows > 1)
      all.end()[-2] = formatv("(({0} - 1) / {1} + 1)", all.end()[-2], rows);
    return all;
  }

  Texts digitsOfPoint() const {
    Texts all = radices(), digits(all.size());
    std::string rest = point;
    for (size_t at = all.size(); at-- > 0; rest += " / " + all[at])
      digits[at] = at == 0 ? rest : rest + " % " + all[at];
    return digits;
  }

  /// The type of a pointer to the array's elements, ready for a name to follow.
  std::string pointerTo(const Variable &array) const {
    const Type &element = *array.type->element;
    if (file.isCxx || element.spelling.find_first_of("([") != std::string::npos ||
        mayBeHidden(element, *kernel.loop().function))
      return "__typeof__(&*" + array.name + ") ";
    return (element.isConst ? "const " : "") + element.spelling + " *";
  }

  const plan::Kernel &kernel;
  const plan::Mapping &mapping;
  const SourceFile &file;
  const std::string index, point, points, team, thread, word;
  Texts counts;
};

class MappingWriter : Vocabulary {
public:
  MappingWriter(Printer &out, const plan::Kernel &kernel, const Directives &directives,
                const std::vector<Edit> &edits)
      : Vocabulary(kernel), out(out), directives(directives), edits(edits) {
    for (const Header &header : mapping.band) band.push_back(header.loop);
  }

  void operator()(const plan::Strips &) {
    openLevel(0, index, point, "0", points);
    printColumn();
    out.close();
  }

  void operator()(const plan::Strides &) {
    const std::string threads = name("thread_count");
    openLevel(0, index, thread, "0", threads);
    out.open(formatv("for ({0} {1} = {2}; {1} < {3}; {1} += {4})", index, point, thread, points,
                     threads));
    printColumn();
    close(2);
  }

  void operator()(const plan::Lanes &lanes) {
    const Stmt &root = *band.front(), &inner = *lanes.loop;
    auto operand = [&](const Expr &expr) {
      std::string text = editedText(expr.span, edits);
      return operandSpellingOf(expr) == spellingOf(expr) ? text : "(" + text + ")";
    };
    const Texts digits = digitsOfPoint();
    const std::string turn = name(*lanes.counter, "_turn");
    openLevel(0, index, point, "0", points);
    set(mapping.band.front(), digits.front());
    out.copyFromBody(root, root.header.end, inner.span.begin, edits);
    out.open(formatv("for (long {0} = {1} + {2}; {0} < {3}; {0} += {4})", turn,
                     operand(*lanes.first), digits.back(), operand(*lanes.end), lanes.count));
    printCounter(out, inner, lanes.counter, turn);
    out.copyBody({&inner}, edits);
    out.close();
    out.copyFromBody(root, inner.span.end, root.span.end);
    out.close();
  }

  void operator()(const plan::Bins &bins) {
    const std::string teams = operandTextOf(bins.teams), bin = name("bin_number"),
                      start = name("team_start"), end = name("team_end"),
                      room = std::to_string(bins.room);
    const std::string copies = std::to_string(bins.copies), copy = name("copy_number");
    auto binsOf = [&](const plan::Bins::Array &array, const std::string &which) {
      return name(*array.variable, "_bins") + "[" + which + "]";
    };
    openLevel(0, "long", team, "0", teams);
    for (const plan::Bins::Array &array : bins.arrays)
      if (array.store.empty())
        out.line(formatv("__typeof__(*{0}) {1}[{2}];", array.variable->name, binsOf(array, copies),
                         room));
      else
        out.line(formatv("{0} *{1} = {2} + {3} * {4};", name(*array.variable, "_row"),
                         name(*array.variable, "_bins"), array.store, team, copies));
    openShared("int", bin, room);
    open("int", copy, "0", copies);
    for (const plan::Bins::Array &array : bins.arrays)
      out.line(formatv("{0}[{1}] = 0;", binsOf(array, copy), bin));
    close(2);

    for (const plan::Bins::Array &array : bins.arrays)
      for (const plan::Bins::Update &update : array.updates)
        divert(update, binsOf(array, point + " % " + copies), room);
    out.line(formatv("const long {0} = {1} * {2} / {3};", start, points, team, teams));
    out.line(formatv("const long {0} = {1} * ({2} + 1) / {3};", end, points, team, teams));
    openLevel(1, "long", point, start, end);
    printPoint(digitsOfPoint());
    out.close();

    openShared("int", bin, room);
    open("int", copy, "1", copies);
    for (const plan::Bins::Array &array : bins.arrays)
      out.line(formatv("{0}[{1}] += {2}[{1}];", binsOf(array, "0"), bin, binsOf(array, copy)));
    out.close();
    for (const plan::Bins::Array &array : bins.arrays) {
      out.open(formatv("if ({0}[{1}] != 0)", binsOf(array, "0"), bin));
      out.pragma(directives.atomicUpdate);
      out.line(formatv("{0}[{1}] += {2}[{1}];", array.variable->name, bin, binsOf(array, "0")));
      out.close();
    }
    close(2);
    for (const plan::Bins::Array *array : storedBinsOf(mapping))
      out.line("__builtin_free(" + array->store + ");");
  }

  void operator()(const plan::Staging &staging) {
    const Header &root = mapping.band.front();
    const std::string room = std::to_string(staging.tile), start = name("tile_start"),
                      size = name("tile_size"), at = name("word_number");
    // Each thread loads a fixed number of words, with no branch between them, so that it need not
    // wait for one before it asks for the next. Those beyond the end repeat the first word.
    auto copy = [&](const plan::Staging::Array &array, const char *statement) {
      const std::string threads = std::to_string(kernel.launch.threads), turn = name("word_turn");
      openShared("int", thread, threads);
      open("int", turn, "0", turnsOf(array));
      out.line(formatv("const int {0} = {1} * {2} + {3};", at, turn, threads, thread));
      out.line(formatv(statement, name(*array.variable, "_tile"), at, word, array.variable->name,
                       start, size + " * " + wordsOf(array)));
      close(2);
    };
    openLevel(0, "long", team, "0", formatv("({0} - 1) / {1} + 1", counts.front(), room));
    out.line(formatv("const long {0} = {1};", start, valueOf(root, team + " * " + room, false)));
    out.line(formatv("const int {0} = {1} < {2} / {3} ? {3} : {2} % {3};", size, team,
                     counts.front(), room));
    for (const plan::Staging::Array &array : staging.arrays) {
      out.line(formatv("{0} {1}[{2} * {3}] __attribute__((aligned(16)));", word,
                       name(*array.variable, "_tile"), turnsOf(array), kernel.launch.threads));
      copy(array, "{0}[{1}] = ((const {2} *)({3} + {4}))[{1} < {5} ? {1} : 0];");
    }
    Texts sizes = counts, digits = digitsOfPoint();
    sizes.front() = size;
    digits.front().insert(0, team + " * " + room + " + ");
    openLevel(1, "int", point, "0", llvm::join(sizes, " * "));
    for (const plan::Staging::Array &array : staging.arrays)
      hide(*array.variable,
           formatv("({0}){1} - {2}", llvm::StringRef(pointerTo(*array.variable)).rtrim(),
                   name(*array.variable, "_tile"), start));
    printPoint(digits);
    out.close();
    for (const plan::Staging::Array &array : staging.arrays)
      if (array.isWritten) copy(array, "if ({1} < {5}) (({2} *)({3} + {4}))[{1}] = {0}[{1}];");
    out.close();
  }

  void operator()(const plan::Parts &parts) {
    const Stmt &root = *band.front(), &inner = *parts.inner.loop;
    const std::string threads = std::to_string(parts.count * WarpThreads),
                      part = name("part_number"), turn = name(*parts.inner.counter, "_turn"),
                      end = name("part_end"), turns = operandTextOf(parts.inner.count);
    auto begin = [&](const std::string &count) {
      const std::string own = name(*mapping.band.front().counter, "_turn");
      openLevel(1, "int", thread, "0", count);
      out.line(formatv("const long {0} = {1} * {2} + {3} % {2};", own, team, WarpThreads, thread));
      out.line(formatv("if ({0} >= {1}) continue;", own, counts.front()));
      set(mapping.band.front(), own);
      out.copyFromBody(root, root.header.end, inner.span.begin, edits);
    };
    auto forTotals = [&](const char *statement) {
      for (const patterns::Scoped &total : parts.totals)
        out.line(formatv(statement, total.variable->name, name(*total.variable, "_parts"), thread,
                         part, total.variable->type->isFloating() ? "double" : "long", threads));
    };
    openLevel(0, "long", team, "0", formatv("({0} - 1) / {1} + 1", counts.front(), WarpThreads));
    forTotals("{4} {1}[{5}];");
    begin(threads);
    forTotals("{0} = 0;");
    const char *counting = parts.isNarrow ? "int" : "long";
    out.line(formatv("const long {0} = {1} / {2};", part, thread, WarpThreads));
    out.line(
        formatv("const {0} {1} = {2} * ({3} + 1) / {4};", counting, end, turns, part, parts.count));
    open(counting, turn, formatv("{0} * {1} / {2}", turns, part, parts.count), end);
    set(parts.inner, turn);
    out.copyBody({&inner}, edits);
    out.close();
    forTotals("{1}[{2}] = {0};");
    out.close();

    begin(std::to_string(WarpThreads));
    out.open(
        formatv("for (int {0} = {1}; {0} < {2}; {0} += {3})", part, thread, threads, WarpThreads));
    forTotals("{0} += {1}[{3}];");
    out.close();
    out.copyFromBody(root, inner.span.end, root.span.end, edits);
    close(2);
  }

  /// Those of CUDA are printed by its own back end.
  void operator()(const plan::Grid &) {}
  void operator()(const plan::Product &) {}

private:
  void open(const std::string &type, const std::string &counter, const std::string &first,
            const std::string &end) {
    out.open(formatv("for ({0} {1} = {2}; {1} < {3}; {1}++)", type, counter, first, end));
  }
  void openLevel(size_t level, const std::string &type, const std::string &counter,
                 const std::string &first, const std::string &end) {
    out.pragma(directives.levels[level]);
    open(type, counter, first, end);
  }
  /// A loop of new code that a team's threads share.
  void openShared(const std::string &type, const std::string &counter, const std::string &end) {
    out.pragma(directives.threads);
    open(type, counter, "0", end);
  }
  void close(unsigned loops) {
    while (loops-- > 0) out.close();
  }

  /// The counter's value in a turn, which is computed in a signed type that holds it.
  std::string valueOf(const Header &header, std::string turn, bool isUnsigned) const {
    bool isScaled = abs(header.step) != 1;
    if (header.first.isFalse() && header.step == 1) return turn;
    if (turn.find(' ') != std::string::npos && (isUnsigned || header.step != 1))
      turn = "(" + turn + ")";
    const Type &type = *header.counter->type;
    if (isUnsigned) turn.insert(0, type.isSigned && type.bytes <= 4 ? "(int)" : "(long)");
    return llvm::join_items("", operandTextOf(header.first), header.step > 0 ? " + " : " - ",
                            isScaled ? textOf(abs(header.step)) + "L * " : "", turn);
  }

  void set(const Header &header, const std::string &turn) {
    bool isUsed = mentions(*header.loop->body, *header.counter);
    printCounter(out, *header.loop, isUsed ? header.counter : nullptr,
                 valueOf(header, turn, mapping.isNarrow));
  }

  /// Has the update go to `bins` if they reach that far. An update through a pointer that could
  /// lead to either memory would be slower.
  void divert(const plan::Bins::Update &update, const std::string &bins, const std::string &room) {
    const Stmt &stmt = *update.statement;
    const Layout layout(stmt);
    const Edit atomic = layout.insert(directives.atomicUpdate);
    std::erase_if(edits, [&](const Edit &edit) {
      return edit.span.end == atomic.span.end && edit.text == atomic.text;
    });
    auto isInside = [&](const Edit &edit) { return stmt.span.overlaps(edit.span); };
    std::vector<Edit> inside;
    llvm::copy_if(edits, std::back_inserter(inside), isInside);
    std::erase_if(edits, isInside);
    std::vector<Edit> diverted = inside;
    std::set<unsigned> renamed; // A macro may repeat its argument.
    for (const Expr *place : update.places)
      if (Span array = (*place)[0].span; renamed.insert(array.begin).second)
        diverted.push_back({array, bins});

    auto branch = [&](const std::vector<Edit> &own) {
      return llvm::join_items("", " {", layout.nextLine(1),
                              layout.pragma(directives.atomicUpdate, 1), layout.nextLine(1),
                              applied(stmt.span, own), layout.nextLine(), "}");
    };
    const Span subscript = (*update.places.front())[1].span;
    std::string text =
        formatv("if ((unsigned long)({0}) < {1}){2} else{3}", editedText(subscript, inside), room,
                branch(diverted), branch(inside));
    edits.push_back({stmt.span, stmt.parent->is(Stmt::Kind::If) ? "{ " + text + " }" : text});
  }

  void hide(const Variable &array, const std::string &value) {
    // In its own initialiser, the name would already be the new one.
    bool isSpelled = !llvm::StringRef(pointerTo(array)).starts_with("__typeof__");
    const std::string stand = name(array, "_in_team");
    if (!isSpelled) out.line(formatv("{0}{1} = {2};", pointerTo(array), stand, value));
    out.line(formatv("{0}{1} = {2};", pointerTo(array), array.name, isSpelled ? value : stand));
  }

  void printBody() {
    out.copyComments(band);
    out.copyBody(band, edits);
  }

  void printPoint(const Texts &turns) {
    for (auto [header, turn] : llvm::zip(mapping.band, turns)) set(header, turn);
    printBody();
  }

  void printColumn() {
    const Texts digits = digitsOfPoint();
    const int64_t height = rowsOf(mapping);
    if (height == 1) return printPoint(digits);
    const size_t across = band.size() - 2;
    const Header &rows = mapping.band[across];
    for (auto [header, digit] : llvm::zip(mapping.band, digits))
      if (&header != &rows) set(header, digit);
    const std::string start = name("strip_start"), end = name("strip_end"),
                      turn = name(*rows.counter, "_turn");
    out.line(formatv("const {0} {1} = {2} * {3};", index, start, digits[across], height));
    out.line(formatv("const {0} {1} = {2} + {3} < {4} ? {2} + {3} : {4};", index, end, start,
                     height, counts[across]));
    open(index, turn, start, end);
    set(rows, turn);
    printBody();
    out.close();
  }

  Printer &out;
  const Directives &directives;
  std::vector<Edit> edits;
  std::vector<const Stmt *> band;
};

} // namespace

Lines preludeOf(const plan::Kernel &kernel) { return Vocabulary(kernel).prelude(); }

void printMapping(Printer &out, const plan::Kernel &kernel, const Directives &directives,
                  const std::vector<Edit> &edits) {
  std::visit(MappingWriter(out, kernel, directives, edits), kernel.mapping->form);
}

} // namespace pwadvise::emit
