#include "frontend/DirectiveSyntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::frontend {
namespace {

using llvm::StringRef;
using Place = DirectiveSyntax::Place;
using enum Leaf;

/// Stands in for an expression until the compiler has read it.
const Expr Gap;

struct Phrase {
  StringRef text;
  std::vector<Leaf> leaves;
  Place place = Place::BeforeStatement;
  bool combines = false; ///< It can follow, or be followed by, others that do.
};

constexpr Place Governing = Place::BeforeStatement, Alone = Place::AmongStatements,
                Declaring = Place::AmongDeclarations;

/// A phrase comes before those that it begins with.
llvm::ArrayRef<Phrase> openMpPhrases() {
  static const std::vector<Phrase> phrases = {{"target enter data", {EnterData}, Alone},
                                              {"target exit data", {ExitData}, Alone},
                                              {"target update", {Update}, Alone},
                                              {"target data", {Data}},
                                              {"target", {Target}, Governing, true},
                                              {"teams", {Teams}, Governing, true},
                                              {"distribute", {Distribute}, Governing, true},
                                              {"parallel", {Parallel}, Governing, true},
                                              {"for", {For}, Governing, true},
                                              {"simd", {Simd}, Governing, true},
                                              {"loop", {Loop}, Governing, true},
                                              {"sections", {Sections}, Governing, true},
                                              {"master", {Masked}, Governing, true},
                                              {"masked", {Masked}, Governing, true},
                                              {"taskloop", {TaskLoop}, Governing, true},
                                              {"section", {Section}},
                                              {"single", {Single}},
                                              {"critical", {Critical}},
                                              {"atomic", {Atomic}},
                                              {"ordered", {Ordered}},
                                              {"task", {Task}},
                                              {"taskgroup", {TaskGroup}},
                                              {"barrier", {Barrier}, Alone},
                                              {"taskwait", {Wait}, Alone},
                                              {"declare target", {Routine}, Declaring},
                                              {"begin declare target", {Routine}, Declaring},
                                              {"end declare target", {EndOfRoutines}, Declaring},
                                              {"requires", {Requires}, Declaring},
                                              {"declare simd", {Harmless}, Declaring},
                                              {"declare reduction", {Harmless}, Declaring},
                                              {"threadprivate", {Harmless}, Declaring},
                                              {"flush", {Harmless}, Declaring},
                                              {"taskyield", {Harmless}, Declaring},
                                              {"scan", {Harmless}, Declaring},
                                              {"unroll partial", {Harmless}, Declaring},
                                              {"cancel", {Harmless}, Declaring},
                                              {"cancellation", {Harmless}, Declaring}};
  return phrases;
}

llvm::ArrayRef<Phrase> openAccPhrases() {
  static const std::vector<Phrase> phrases = {{"parallel loop", {Target, Teams, Loop}},
                                              {"parallel", {Target, Teams}},
                                              {"kernels loop", {Kernels, Loop}},
                                              {"kernels", {Kernels}},
                                              {"serial loop", {Target, Loop}},
                                              {"serial", {Target}},
                                              {"loop", {Loop}},
                                              {"atomic", {Atomic}},
                                              {"data", {Data}},
                                              {"host_data", {HostData}},
                                              {"enter data", {EnterData}, Alone},
                                              {"exit data", {ExitData}, Alone},
                                              {"update", {Update}, Alone},
                                              {"wait", {Wait}, Alone},
                                              {"routine", {Routine}, Declaring},
                                              {"declare", {Resident}, Declaring},
                                              {"cache", {Harmless}, Declaring},
                                              {"init", {Harmless}, Declaring},
                                              {"shutdown", {Harmless}, Declaring},
                                              {"set", {Harmless}, Declaring}};
  return phrases;
}

constexpr llvm::StringLiteral WithItems =
    "private firstprivate lastprivate shared linear reduction in_reduction task_reduction copyin "
    "copyprivate depend is_device_ptr has_device_addr use_device_ptr use_device_addr deviceptr "
    "use_device attach detach";
constexpr llvm::StringLiteral WithValue =
    "if final collapse ordered safelen num_threads num_teams num_gangs filter async";
constexpr llvm::StringLiteral WithKeywords =
    "default defaultmap schedule dist_schedule order bind nowait nogroup doacross threads simd "
    "read write update capture compare weak fail seq_cst acq_rel acquire release relaxed hint "
    "thread_limit simdlen aligned nontemporal device proc_bind allocate untied mergeable grainsize "
    "num_tasks priority gang worker vector seq auto independent tile num_workers vector_length "
    "wait finalize if_present";

bool listed(StringRef name, StringRef list) {
  return llvm::is_contained(llvm::split(list, ' '), name);
}

int nestingOf(const Word &word) { return listed(word.text, "( [ {") - listed(word.text, ") ] }"); }

/// The position of the bracket that closes the first word, or the size if none does.
size_t closerIn(Words words) {
  int depth = 0;
  for (auto [at, word] : llvm::enumerate(words)) {
    depth += nestingOf(word);
    if (depth == 0) return at;
  }
  return words.size();
}

/// Splits at each `separator` that is outside brackets, and is no part of a `?:`.
std::vector<Words> split(Words words, StringRef separator) {
  std::vector<Words> parts;
  int depth = 0, questions = 0;
  size_t start = 0;
  for (auto [at, word] : llvm::enumerate(words)) {
    depth += nestingOf(word);
    if (depth != 0) continue;
    if (questions == 0 && word.text == separator) {
      parts.push_back(words.slice(start, at - start));
      start = at + 1;
    }
    questions += (word.text == "?") - (questions > 0 && word.text == ":");
  }
  parts.push_back(words.drop_front(start));
  return parts;
}

std::optional<Transfer> openMpTransfer(const Directive &directive, const Clause &clause) {
  Transfer transfer{.isAlways = clause.has("always"), .mustBePresent = clause.has("present")};
  if (directive.has(Update) && listed(clause.name, "to from"))
    return Transfer{clause.name == "to", clause.name == "from", true, transfer.mustBePresent};
  if (clause.name != "map") return std::nullopt;
  transfer.isFinal = clause.has("delete");
  bool isIdle = clause.has("alloc") || clause.has("release") || transfer.isFinal;
  transfer.copiesIn = !isIdle && !clause.has("from") && !directive.has(ExitData);
  transfer.copiesOut = !isIdle && !clause.has("to") && !directive.has(EnterData);
  return transfer;
}

std::optional<Transfer> openAccTransfer(const Directive &directive, const Clause &clause) {
  StringRef name = clause.name;
  if (directive.has(Update))
    return listed(name, "device self host")
               ? std::optional(Transfer{name == "device", name != "device", true, true})
               : std::nullopt;
  if (!name.consume_front("present_or_") && name.starts_with("pc")) name = name.drop_front();
  if (!listed(name, "copy copyin copyout create present no_create delete")) return std::nullopt;
  return Transfer{listed(name, "copy copyin"),
                  listed(name, "copy copyout"),
                  clause.has("always"),
                  listed(name, "present no_create"),
                  false,
                  clause.has("zero")};
}

class DirectiveParser {
public:
  DirectiveParser(Dialect dialect, llvm::function_ref<Span(Words)> spanOf)
      : syntax{{.dialect = dialect}}, directive(syntax.directive), spanOf(spanOf) {}

  DirectiveSyntax parse(Words words) && {
    directive.text = spanOf(words);
    Words rest = words;
    for (const Phrase *last = nullptr; !last || last->combines;) {
      const Phrase *phrase = phraseAt(rest);
      if (!phrase || (last && !phrase->combines)) break;
      llvm::append_range(directive.leaves, phrase->leaves);
      syntax.place = phrase->place;
      rest = rest.drop_front(phrase->text.count(' ') + 1);
      last = phrase;
    }
    if (directive.leaves.empty()) {
      directive.leaves = {Unknown};
      syntax.place = Declaring;
      rest = rest.drop_front(rest.empty() ? 0 : 1);
    }
    Words name = words.drop_back(rest.size());
    directive.name = textOf(name, " ");
    directive.words = spanOf(name);
    if (!directive.has(Unknown) && !directive.has(Harmless)) parseClauses(rest);
    return std::move(syntax);
  }

private:
  static std::string textOf(Words words, StringRef between = "") {
    return llvm::join(llvm::map_range(words, [](const Word &word) { return StringRef(word.text); }),
                      between);
  }

  const Phrase *phraseAt(Words words) const {
    for (const Phrase &phrase : directive.isOpenAcc() ? openAccPhrases() : openMpPhrases())
      if (textOf(words.take_front(phrase.text.count(' ') + 1), " ") == phrase.text) return &phrase;
    return nullptr;
  }

  void parseClauses(Words words) {
    while (!words.empty() && syntax.error.empty()) {
      size_t named = words.front().text == "(" ? 0 : 1, size = named;
      if (words.size() > named && words[named].text == "(")
        size += closerIn(words.drop_front(named)) + 1;
      if (size > words.size()) syntax.error = "a parenthesis is not closed";
      if (size <= words.size() && words.front().text != ",")
        parseClause(words.take_front(size), named);
      words = words.drop_front(std::min(size, words.size()));
    }
    if (directive.has(Ordered) && (directive.find("depend") || directive.find("doacross")))
      syntax.place = Alone;
    for (Clause &clause : directive.clauses) {
      if (clause.transfer && directive.find("finalize")) clause.transfer->isFinal = true;
      if (clause.transfer && directive.find("if_present")) clause.transfer->mustBePresent = false;
    }
  }

  void parseClause(Words whole, size_t named) {
    Clause &clause = directive.clauses.emplace_back(
        Clause{.name = textOf(whole.take_front(named)), .span = spanOf(whole)});
    Words inside = whole.size() > named ? whole.drop_front(named + 1).drop_back() : Words();
    std::vector<Words> halves = split(inside, ":");
    if (clause.name == "linear") std::ranges::reverse(halves);
    if (halves.size() > 1) addModifiers(clause, halves.front());
    clause.transfer = (directive.isOpenAcc() ? openAccTransfer : openMpTransfer)(directive, clause);

    if (syntax.place == Declaring) {
      for (Words item : split(halves.back(), ","))
        if (!item.empty()) clause.items.push_back({spanOf(item), nameIn(item)});
    } else if (clause.has("iterator") || clause.has("mapper") || clause.has("depobj") ||
               textOf(halves.back()) == "omp_all_memory") {
      clause.isKnown = false;
    } else if (directive.has(Ordered) || clause.name.empty()) {
      addModifiers(clause, halves.back());
    } else if (clause.transfer || listed(clause.name, WithItems)) {
      parseItems(clause, halves.back());
    } else if (listed(clause.name, WithValue)) {
      clause.value = expression(halves.back());
    } else {
      clause.isKnown = listed(clause.name, WithKeywords);
      addModifiers(clause, halves.back());
    }
  }

  /// The identifier that a declarative directive lists, without its scope or its ranges.
  static std::string nameIn(Words item) {
    Words name = item.take_while([](const Word &word) { return word.text != "["; });
    return name.empty() ? "" : name.back().text;
  }

  void addModifiers(Clause &clause, Words words) {
    for (const Word &word : words) clause.modifiers.push_back(word.text);
    if (!words.empty()) clause.lastModifier = spanOf(words.take_back());
  }

  void parseItems(Clause &clause, Words list) {
    if (clause.name == "linear" && list.size() > 2 && list[1].text == "(")
      list = list.drop_front(2).drop_back(); // `val(x)`.
    for (Words item : split(list, ","))
      if (item.empty())
        syntax.error = "'" + clause.name + "' lacks a variable";
      else
        parseItem(clause, item);
  }

  void parseItem(Clause &clause, Words words) {
    auto bracketsAt = [&](size_t at) {
      Words rest = words.drop_front(at);
      return split(rest.take_front(closerIn(rest)).drop_front(), ":");
    };
    size_t named = 0;
    while (named < words.size() && (words[named].text != "[" || bracketsAt(named).size() == 1))
      named += closerIn(words.drop_front(named)) + 1;
    if (named == 0 || named > words.size()) {
      syntax.error = "the brackets in '" + clause.name + "' are not those of an array section";
      return;
    }
    Words name = words.take_front(named);
    Item item{spanOf(words), std::string(spanOf(name).exact ? spanOf(name).text() : textOf(name)),
              expression(name)};
    for (size_t at = named; at < words.size(); at += closerIn(words.drop_front(at)) + 1) {
      if (words[at].text != "[") {
        clause.isKnown = false; // `a[0:n].x`.
        break;
      }
      std::vector<Words> bounds = bracketsAt(at);
      item.ranges.push_back(
          {expression(bounds[0]), bounds.size() > 1 ? expression(bounds[1]) : nullptr,
           bounds.size() == 1, bounds.size() > 2 && textOf(bounds[2]) != "1",
           spanOf(words.drop_front(at).take_front(closerIn(words.drop_front(at)) + 1))});
    }
    clause.items.push_back(std::move(item));
  }

  const Expr *expression(Words words) {
    if (words.empty()) return nullptr;
    syntax.expressions.emplace_back(words.front().number, words.back().number);
    return &Gap;
  }

  DirectiveSyntax syntax;
  Directive &directive;
  llvm::function_ref<Span(Words)> spanOf;
};

} // namespace

DirectiveSyntax parseDirective(Dialect dialect, Words words,
                               llvm::function_ref<Span(Words)> spanOf) {
  return DirectiveParser(dialect, spanOf).parse(words);
}

void forEachGap(Directive &directive, llvm::function_ref<void(const Expr *&, Item *)> fill) {
  auto visit = [&](const Expr *&slot, Item *item = nullptr) {
    if (slot == &Gap) fill(slot, item);
  };
  for (Clause &clause : directive.clauses) {
    for (Item &item : clause.items) {
      visit(item.place, &item);
      for (Item::Range &range : item.ranges) visit(range.first), visit(range.length);
    }
    visit(clause.value);
  }
}

} // namespace pwadvise::frontend
