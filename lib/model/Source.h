#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pwadvise {

struct SourceFile;

/// A line and a byte column, both counted from 1.
struct Position {
  unsigned line = 0;
  unsigned column = 0;
};

/// A range of bytes in a file.
struct Span {
  const SourceFile *file = nullptr;
  unsigned begin = 0;
  unsigned end = 0;
  /// False when the bytes are the use of a macro that expands to more than the thing itself. Such a
  /// span serves to point at, but not to copy or edit.
  bool exact = false;

  std::string_view text() const;
  bool contains(const Span &other) const {
    return file == other.file && begin <= other.begin && other.end <= end;
  }
  bool overlaps(const Span &other) const {
    return file == other.file && begin < other.end && other.begin < end;
  }
};

/// For each input file that has a declaration of something, the offset from which that is so.
using Visibility = std::map<const SourceFile *, unsigned>;

/// Whether code at `place` can name it. Of a header it is not known what its includers declare.
bool isVisible(const Visibility &visibility, Span place);

/// Something that the preprocessor consumed, and that the syntax tree therefore does not show.
struct PreprocessorLine {
  enum class Kind {
    Conditional, ///< `#if` to `#endif`, one entry for each line.
    Definition,  ///< `#define` and `#undef`.
    Include,
    Pragma,
    Positional, ///< A use of `__COUNTER__` or `__LINE__`, which copying or moving would change.
  };
  Kind kind;
  Span span;
  std::vector<std::string> words; ///< The tokens of a pragma, or the name of a macro.
};

/// Text that conditional compilation left out, or the arguments of a macro that it left empty.
struct InactiveCode {
  Span span;
  bool isComment = false; ///< Under `#if 0`, so no flag can switch it on.
  std::vector<std::string> identifiers;
  std::vector<std::string> changed; ///< Those that it assigns, steps or takes the address of.
};

struct SourceFile {
  SourceFile(std::string name, std::string path, std::string text);

  std::string name; ///< As the user wrote it.
  std::string path; ///< Absolute, with links resolved.
  std::string text;
  bool isInput = false;         ///< It is the main file of a translation unit.
  bool isIncluded = false;      ///< By some unit, whether or not it is also an input.
  bool isCompiledAgain = false; ///< It is the main file of several, whose code differs.
  bool isOwnHeader = false;     ///< No input, but a part of the project.
  bool isSystem = false;
  bool isCxx = false;
  bool hasBothLanguages = false; ///< It is compiled as C and as C++.
  std::vector<PreprocessorLine> preprocessorLines;
  std::vector<InactiveCode> inactiveCode;
  std::vector<Span> comments;
  std::set<const SourceFile *> neighbours; ///< The files of the units that it is a part of.

  /// Whether its loops are reported.
  bool isOwn() const { return isInput || isOwnHeader; }

  /// Whether its text may mean different things in different units.
  bool isShared() const { return isIncluded || isCompiledAgain; }

  Position positionOf(unsigned offset) const;
  /// The offset at which the line that holds `offset` begins.
  unsigned startOfLine(unsigned offset) const;
  /// The inverse of `positionOf`. A position past the end of its line, or of the file, is that end.
  unsigned offsetOf(Position position) const;
  /// The line that holds `offset`, without its ending.
  std::string_view lineAt(unsigned offset) const;

  /// Whether `word` is in it or in one of its neighbours.
  bool uses(const std::string &word) const;

private:
  std::vector<unsigned> lineStarts;
  mutable std::map<std::string, bool> wordsSought;
};

/// Whether `word` is in `text`, other than as a part of a longer identifier.
bool hasWord(std::string_view text, const std::string &word);

/// The identifiers in `text`, outside its comments and its strings.
std::set<std::string> wordsIn(std::string_view text);

/// An identifier made of the words in `text`, which is not in `file`, its neighbours or `taken`.
std::string unusedName(const SourceFile &file, std::string_view text,
                       const std::vector<std::string> &taken = {});

} // namespace pwadvise
