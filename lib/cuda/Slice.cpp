#include "cuda/Slice.h"

#include "cuda/Lines.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace pwadvise::cuda {
namespace {

using llvm::StringRef;
using Words = std::set<std::string>;

/// A piece, or a line of the preprocessor.
struct Entry {
  Step::Kind kind;
  Piece piece;
  std::vector<size_t> conditionals;
  Words words;

  bool isPiece() const { return kind == Step::Kind::Text; }
  bool isNeeded() const { return !piece.users.empty(); }
};

bool takesArguments(const Entry &definition) {
  const std::string &name = definition.piece.names.front();
  const StringRef text = definition.piece.text;
  return text.substr(text.find(name, text.find("def") + strlen("def")) + name.size())
      .starts_with('(');
}

/// The helpers have their own of these.
bool isOfEarlierRewrite(const Entry &entry) {
  return llvm::any_of(entry.piece.names, [](const std::string &name) {
    return llvm::is_contained({"pw_section", "pw_caller", "PW_STRING", "PW_RANGE"}, name);
  });
}

/// The aliases in text that today's flags leave out, such as `typedef float real;`.
void addInactiveAliases(const Step &step, const Contents &unit, std::vector<Piece> &pieces) {
  static const llvm::Regex alias("^[ \t]*(typedef[ \t][A-Za-z0-9_ \t]*[ \t]([A-Za-z0-9_]+)|"
                                 "using[ \t]+([A-Za-z0-9_]+)[ \t]*=[A-Za-z0-9_: \t]*);");
  const Span &span = step.span;
  if (step.conditionals.empty() || llvm::any_of(unit.declarations, [&](const Declaration &each) {
        return each.span.overlaps(span);
      }))
    return;
  for (StringRef line : llvm::split(span.text(), '\n'))
    if (llvm::SmallVector<StringRef> parts; alias.match(line, &parts))
      pieces.push_back({{span.file, span.begin, span.begin},
                        parts[0].trim().str(),
                        {},
                        {(parts[2] + parts[3]).str()}});
}

class UnitSlicer {
public:
  UnitSlicer(const UnitPieces &given, size_t kernels, Slice &slice)
      : unit(*given.unit), slice(slice) {
    std::vector<Piece> pieces = given.pieces;
    for (const Step &step : stepsOf(unit)) add(step, pieces);
    std::erase_if(entries, isOfEarlierRewrite);
    for (size_t kernel = 0; kernel < kernels; ++kernel) addUser(kernel);
    dropNeedless();
  }

  /// `written` has the pieces that earlier units have given.
  void write(std::set<std::tuple<const SourceFile *, unsigned, std::string>> &written,
             bool isLast) {
    Words defined;
    for (const Entry &entry : entries) {
      slice.words.insert(entry.words.begin(), entry.words.end());
      if (entry.kind == Step::Kind::Definition) defined.insert(entry.piece.names.front());
    }
    for (const std::string &macro : isLast ? Words() : defined)
      slice.passages.push_back({"#pragma push_macro(\"" + macro + "\")"});
    for (const Entry &entry : entries) {
      const Piece &piece = entry.piece;
      if (entry.isPiece() && !piece.owner &&
          !written.emplace(piece.origin.file, piece.origin.begin, piece.text).second)
        continue;
      if (entry.isPiece() && piece.namespaces.empty())
        slice.globals.insert(piece.names.begin(), piece.names.end());
      if (!piece.namespaces.empty()) slice.globals.insert(piece.namespaces.front());
      if (entry.isPiece()) check(piece);
      enter(piece.namespaces);
      if (entry.kind == Step::Kind::Definition && isForeign(piece.names.front()))
        slice.passages.push_back({"#undef " + piece.names.front()});
      const bool standsApart = entry.isPiece() && StringRef(piece.text).contains('\n');
      slice.passages.push_back({standsApart ? "\n" + piece.text + "\n" : piece.text, piece.users});
    }
    enter({});
    for (const std::string &macro : isLast ? Words() : defined)
      slice.passages.push_back({"#pragma pop_macro(\"" + macro + "\")"});
    for (const std::string &macro : llvm::make_first_range(unit.macros)) slice.flags.insert(macro);
    for (const Entry &entry : entries)
      for (const std::string &word : entry.kind == Step::Kind::Conditional ? entry.words : Words())
        if (word != "defined" && !isForeign(word) && defined.contains(word))
          slice.flags.insert(word);
  }

  /// A kernel's results would differ if one of these did, and nothing else would show it.
  void findSwitches() const {
    Words found;
    for (const Entry &entry : entries) {
      if (entry.isPiece()) addTested(entry.piece.text, found);
      if (entry.kind == Step::Kind::Conditional || !isUsed(entry)) continue;
      for (const std::string &word : entry.words)
        if (isMacro(word)) found.insert(word);
      const bool showsItself =
          entry.kind == Step::Kind::Definition && isPlain(entry.piece.names.front());
      for (const Entry &test : entries)
        if (!showsItself && test.kind == Step::Kind::Conditional &&
            llvm::is_contained(entry.conditionals, test.conditionals.back()))
          found.insert(test.words.begin(), test.words.end());
    }
    for (const std::string &word : found)
      if (word != "defined" && word != "NDEBUG" && isPlain(word)) slice.switches.push_back(word);
  }

  /// Those whose units' command lines give the macros that it mentions other values.
  void checkFlags(const Contents &other) const {
    for (const Entry &entry : entries)
      for (const std::string &word : entry.words) {
        auto own = unit.macros.find(word), theirs = other.macros.find(word);
        if ((own == unit.macros.end()) != (theirs == other.macros.end()) ||
            (own != unit.macros.end() && own->second != theirs->second))
          return slice.passages.push_back(
              {"#error " + unit.file->name + " is compiled with another " + word,
               entry.piece.users});
      }
  }

private:
  void add(const Step &step, std::vector<Piece> &pieces) {
    if (step.kind == Step::Kind::Library) {
      slice.libraries.insert(llvm::join(step.words, ""));
    } else if (step.kind != Step::Kind::Text) {
      Piece line{step.span, std::string(step.span.text())};
      if (step.kind == Step::Kind::Definition) line.names = {step.words.front()};
      entries.push_back({step.kind, line, step.conditionals, wordsIn(llvm::join(step.words, " "))});
    } else {
      addInactiveAliases(step, unit, pieces);
      std::multimap<unsigned, Piece> here;
      std::erase_if(pieces, [&](const Piece &piece) {
        const bool isHere = piece.origin.file == step.span.file &&
                            step.span.begin <= piece.origin.begin &&
                            piece.origin.begin <= step.span.end;
        if (isHere) here.emplace(piece.origin.begin, piece);
        return isHere;
      });
      for (const Piece &piece : llvm::make_second_range(here))
        entries.push_back({step.kind, piece, step.conditionals, wordsIn(piece.text)});
    }
  }

  /// Marks all that the kernel's pieces mention, and all that those do.
  void addUser(size_t kernel) {
    Words wanted = {"std"};
    std::set<size_t> conditionals;
    std::vector<bool> isDone(entries.size());
    for (bool grows = true; std::exchange(grows, false);)
      for (auto [at, entry] : llvm::enumerate(entries)) {
        Piece &piece = entry.piece;
        const bool isWanted =
            piece.users.contains(kernel) ||
            (entry.kind == Step::Kind::Packing && wanted.size() > 1) ||
            (entry.kind == Step::Kind::Conditional &&
             conditionals.contains(entry.conditionals.back())) ||
            (piece.isSoughtByName && piece.owner.value_or(kernel) == kernel &&
             llvm::any_of(piece.names, [&](const auto &name) { return wanted.contains(name); }));
        if (isDone[at] || !isWanted) continue;
        isDone[at] = grows = true;
        piece.users.insert(kernel);
        wanted.insert(entry.words.begin(), entry.words.end());
        wanted.insert(piece.namespaces.begin(), piece.namespaces.end());
        conditionals.insert(entry.conditionals.begin(), entry.conditionals.end());
      }
  }

  void dropNeedless() {
    std::erase_if(entries, std::not_fn(&Entry::isNeeded));
    std::vector<Span> copied;
    std::map<size_t, int> owned;
    for (const Entry &entry : entries) {
      if (entry.isPiece()) copied.push_back(entry.piece.origin);
      if (entry.piece.owner) ++owned[*entry.piece.owner];
    }
    std::erase_if(entries, [&](const Entry &entry) {
      return !entry.isPiece() &&
             llvm::any_of(copied, [&](Span each) { return each.contains(entry.piece.origin); });
    });
    // A kernel that is alone in its own namespace does without it.
    for (Entry &entry : entries)
      if (entry.piece.owner && owned[*entry.piece.owner] == 1) entry.piece.namespaces.pop_back();
    // A branch that ends a conditional may have been left empty, and so may all of it.
    for (size_t at = 1; at < entries.size(); ++at)
      while (at > 0 && at < entries.size() && ends(entries[at]) &&
             entries[at - 1].kind == Step::Kind::Conditional &&
             entries[at - 1].conditionals == entries[at].conditionals) {
        const bool isAll = directiveOf(entries[at - 1]).starts_with("if");
        const auto first = entries.begin() + static_cast<ptrdiff_t>(--at);
        entries.erase(first, first + 1 + isAll);
      }
  }

  static StringRef directiveOf(const Entry &entry) {
    return StringRef(entry.piece.text).drop_front().ltrim();
  }
  static bool ends(const Entry &entry) {
    return entry.kind == Step::Kind::Conditional && directiveOf(entry).starts_with("endif");
  }

  /// Objects to what Clang would let pass. A conditional inside a piece has not been settled.
  void check(const Piece &piece) {
    if (hasWord(piece.text, "vector_size") || hasWord(piece.text, "ext_vector_type"))
      slice.passages.push_back({"#error CUDA has no vector types of GCC's", piece.users});
    Words tested;
    addTested(piece.text, tested);
    for (const std::string &word : tested)
      if (isForeign(word) && !llvm::is_contained({"_OPENMP", "_OPENACC", "__GNUC__"}, word))
        slice.passages.push_back(
            {"#error it tests " + word + ", which nvcc may set otherwise", piece.users});
  }

  void enter(const std::vector<std::string> &wanted) {
    if (wanted == namespaces) return;
    if (!namespaces.empty())
      slice.passages.push_back({"} // namespace " + llvm::join(namespaces, "::") + "\n"});
    if (!wanted.empty())
      slice.passages.push_back({"\nnamespace " + llvm::join(wanted, "::") + " {"});
    namespaces = wanted;
  }

  auto definitionsOf(const std::string &name) const {
    return llvm::make_filter_range(entries, [name](const Entry &entry) {
      return entry.kind == Step::Kind::Definition && entry.piece.names.front() == name;
    });
  }

  bool isMacro(const std::string &name) const {
    return unit.macros.contains(name) || !definitionsOf(name).empty();
  }

  /// Whether a piece uses it, itself or through other macros, and not only in a conditional.
  bool isUsed(const Entry &entry, unsigned depth = 0) const {
    if (entry.kind != Step::Kind::Definition) return true;
    const std::string &name = entry.piece.names.front();
    return depth < MostDepth &&
           llvm::any_of(
               entries,
               [&](const Entry &user) {
                 return user.kind != Step::Kind::Conditional && user.words.contains(name) &&
                        (user.isPiece() || user.piece.names != entry.piece.names) &&
                        isUsed(user, depth + 1);
               });
  }

  /// Whether it expands to the same text for any compiler, and with no arguments.
  bool isPlain(const std::string &name, unsigned depth = 0) const {
    auto isPlainPart = [&](const std::string &word) {
      return word == name ||
             (!isForeign(word) &&
              (isMacro(word) ? isPlain(word, depth + 1) : word != StringRef(word).upper()));
    };
    auto given = unit.macros.find(name);
    return depth < MostDepth && !isForeign(name) &&
           (given == unit.macros.end() || llvm::all_of(wordsIn(given->second), isPlainPart)) &&
           llvm::all_of(
               definitionsOf(name),
               [&](const Entry &entry) {
                 return !takesArguments(entry) && llvm::all_of(entry.words, isPlainPart);
               });
  }

  static void addTested(StringRef text, Words &words) {
    for (StringRef line : llvm::split(text, '\n'))
      if (line = line.ltrim(); line.consume_front("#") &&
                               (line.ltrim().starts_with("if") || line.ltrim().starts_with("elif")))
        words.merge(wordsIn(line.ltrim().drop_while(llvm::isAlpha)));
  }

  static constexpr unsigned MostDepth = 8;

  const Contents &unit;
  Slice &slice;
  std::vector<Entry> entries;
  std::vector<std::string> namespaces;
};

} // namespace

Slice sliceOf(const std::vector<UnitPieces> &units, size_t kernels) {
  Slice slice;
  std::set<std::tuple<const SourceFile *, unsigned, std::string>> written;
  for (const UnitPieces &given : units) {
    UnitSlicer slicer(given, kernels, slice);
    const bool isLast = &given == &units.back();
    slicer.write(written, isLast);
    isLast ? slicer.findSwitches() : slicer.checkFlags(*units.back().unit);
  }
  return slice;
}

} // namespace pwadvise::cuda
