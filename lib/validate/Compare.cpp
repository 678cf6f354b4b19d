#include "validate/Compare.h"

#include "validate/Tokens.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

using llvm::ArrayRef;
using llvm::StringRef;

namespace pwadvise::validate {
namespace {

struct Line {
  std::size_t number;
  StringRef text; ///< With its line end, if it has one.
};

/// A stream's lines, parted into those that are compared and those that a pattern matches.
struct Lines {
  std::vector<Line> kept;
  std::vector<Line> ignored;
};

std::string withoutLineEnd(StringRef line) { return line.rtrim("\r\n").str(); }

Lines splitLines(StringRef text, const std::vector<llvm::Regex> &patterns) {
  Lines lines;
  for (std::size_t number = 1; !text.empty(); number++) {
    const StringRef line = text.take_front(std::min(text.find('\n'), text.size() - 1) + 1);
    text = text.drop_front(line.size());
    const bool ignored = llvm::any_of(
        patterns, [&](const llvm::Regex &pattern) { return pattern.match(line.rtrim("\r\n")); });
    (ignored ? lines.ignored : lines.kept).push_back({number, line});
  }
  return lines;
}

/// The tokens of one of the original's lines that are left out of the comparison.
struct Mask {
  std::vector<bool> hidden;
  /// The number of tokens varies ("3 s", "1 min 2 s"), so the hidden ones stand for any others.
  bool elastic = false;

  bool any() const { return llvm::is_contained(hidden, true); }
  std::size_t head() const { return llvm::find(hidden, true) - hidden.begin(); }
  std::size_t tail() const { return llvm::find(llvm::reverse(hidden), true) - hidden.rbegin(); }
};

/// Hides those of `tokens` that another run printed differently.
void hideVariation(ArrayRef<Token> tokens, ArrayRef<Token> repeat, const Tolerance &tolerance,
                   Mask &mask) {
  mask.hidden.resize(tokens.size());
  if (tokens.size() == repeat.size()) {
    for (std::size_t i = 0; i < tokens.size(); i++)
      if (!agree(tokens[i], repeat[i], tolerance)) mask.hidden[i] = true;
    return;
  }
  // Hide all between the common head and the common tail, and at least one token.
  const std::size_t most = std::min(tokens.size() - 1, repeat.size());
  std::size_t head = 0, tail = 0;
  while (head < most && agree(tokens[head], repeat[head], tolerance)) head++;
  while (head + tail < most &&
         agree(tokens.drop_back(tail).back(), repeat.drop_back(tail).back(), tolerance))
    tail++;
  for (std::size_t i = head; i < tokens.size() - tail; i++) mask.hidden[i] = true;
  mask.elastic = true;
}

std::string showMasked(ArrayRef<Token> tokens, const Mask &mask) {
  std::string text;
  for (std::size_t i = 0; i < tokens.size(); i++)
    text.append(tokens[i].blanks).append(mask.hidden[i] ? "<...>" : tokens[i].text);
  return withoutLineEnd(text);
}

std::string explain(const Token &expected, const Token &actual) {
  const auto quoted = [](const Token &token) {
    return token.text.empty() ? "the end of the line" : "'" + token.text.take_front(60).str() + "'";
  };
  std::string reason = quoted(expected) + " became " + quoted(actual);
  const double relative = relativeDifference(expected, actual);
  if (relative > 0 &&
      (expected.kind == Token::Kind::Decimal || actual.kind == Token::Kind::Decimal))
    reason += llvm::formatv(", a relative difference of {0:e1}", relative);
  return reason;
}

/// Compares a rewritten line with the original's, and gives the reason if they differ.
std::optional<std::string> compareTokens(ArrayRef<Token> expected, const Mask &mask,
                                         std::vector<Token> actual, Comparison &comparison) {
  if (mask.elastic && actual.size() >= mask.head() + mask.tail()) {
    // Bring the tails into line; what lies between the first and the last hidden token is skipped.
    const std::vector<Token> tail = ArrayRef(actual).take_back(mask.tail());
    actual.resize(mask.head());
    llvm::append_range(actual, expected.drop_front(mask.head()).drop_back(mask.tail()));
    llvm::append_range(actual, tail);
  }

  bool previousChanged = false;
  for (std::size_t i = 0; i < std::min(expected.size(), actual.size()); i++) {
    if (!mask.hidden[i]) {
      if (!agree(expected[i], actual[i], comparison.tolerance))
        return explain(expected[i], actual[i]);
      comparison.largestDifference =
          std::max(comparison.largestDifference, relativeDifference(expected[i], actual[i]));
    }
    // A number that changes its width also changes the padding on one side of it.
    const bool changed = mask.hidden[i] || expected[i].text != actual[i].text;
    if (expected[i].blanks != actual[i].blanks && !changed && !previousChanged)
      return "the white space differs";
    previousChanged = changed;
  }
  if (expected.size() != actual.size()) return "the lines differ in length";
  return std::nullopt;
}

/// One of the original's lines, and what its repeats showed about it.
struct Expectation {
  std::vector<Token> tokens;
  Mask mask;
  bool varies = false;        ///< Something that is no duration is hidden.
  bool decimalVaries = false; ///< And it looks like a result.
};

Expectation expect(StringRef original, StringRef simulated, StringRef shifted,
                   const Tolerance &tolerance) {
  Expectation line = {tokenize(original)};
  line.mask.hidden.resize(line.tokens.size());
  if (original == simulated && original == shifted) return line;

  const std::vector<Token> first = tokenize(simulated), second = tokenize(shifted);
  hideVariation(line.tokens, first, tolerance, line.mask);
  hideVariation(line.tokens, second, tolerance, line.mask);

  Mask unexplained;
  hideVariation(first, second, tolerance, unexplained);
  line.varies = unexplained.any();
  for (std::size_t i = 0; i < first.size(); i++)
    line.decimalVaries |= unexplained.hidden[i] && first[i].kind == Token::Kind::Decimal;
  return line;
}

/// A line with something hidden is evidence only if that is a duration and a number remains.
void countEvidence(const Expectation &line, Comparison &comparison) {
  const Mask &mask = line.mask;
  std::size_t numbers = 0;
  for (std::size_t i = 0; i < line.tokens.size(); i++) {
    const bool skipped = mask.elastic && i >= mask.head() && i < line.tokens.size() - mask.tail();
    numbers += line.tokens[i].isNumber() && !mask.hidden[i] && !skipped;
  }
  const bool blank = line.tokens.size() == 1;
  if (blank || line.varies || (mask.any() && numbers == 0)) return;
  comparison.lines++;
  comparison.numbers += numbers;
  comparison.nans += llvm::count_if(line.tokens, std::mem_fn(&Token::isNan));
}

bool isBinary(StringRef contents) {
  return llvm::any_of(contents, [](unsigned char byte) {
    return byte < ' ' && !llvm::isSpace(static_cast<char>(byte)) && byte != '\033';
  });
}

} // namespace

std::optional<std::string> compareStream(Stream stream, const Printed &printed,
                                         const Settings &settings, Comparison &comparison) {
  const std::vector<llvm::Regex> patterns(settings.ignored.begin(), settings.ignored.end());
  const auto [original, ignored] = splitLines(printed.original, patterns);
  const std::vector<Line> rewritten = splitLines(printed.rewritten, patterns).kept;
  std::vector<Line> simulated = splitLines(printed.simulated, patterns).kept;
  std::vector<Line> shifted = splitLines(printed.shifted, patterns).kept;
  // Guessing which lines correspond could hide results, so then nothing is hidden.
  const bool aligned = simulated.size() == original.size() && shifted.size() == original.size();
  if (!aligned) simulated = shifted = original;

  comparison.tolerance = settings.tolerance();
  for (const Line &line : ignored)
    comparison.omissions.push_back(
        {stream, line.number, Omission::Cause::Pattern, withoutLineEnd(line.text), printed.file});

  std::optional<std::string> doubt;
  std::optional<Difference> difference;
  for (std::size_t i = 0; i < original.size() && !difference; i++) {
    const auto [number, text] = original[i];
    if (i == rewritten.size()) {
      difference = {stream, number, withoutLineEnd(text), {}, "the output ends too soon"};
      break;
    }
    const Expectation line = expect(text, simulated[i].text, shifted[i].text, comparison.tolerance);
    if (line.mask.any())
      comparison.omissions.push_back(
          {stream, number, line.varies ? Omission::Cause::Varies : Omission::Cause::Clock,
           showMasked(line.tokens, line.mask), printed.file});
    if (line.decimalVaries && !doubt)
      doubt =
          llvm::formatv("a decimal on line {0} of {1} differs between runs of the original, and "
                        "is not a run time; make it repeatable, or leave it out with --ignore",
                        number, describe(stream, printed.file));
    if (auto reason =
            compareTokens(line.tokens, line.mask, tokenize(rewritten[i].text), comparison))
      difference = {stream, number, withoutLineEnd(text), withoutLineEnd(rewritten[i].text),
                    *reason};
    else
      countEvidence(line, comparison);
  }
  if (!difference && rewritten.size() > original.size()) {
    const auto [number, text] = rewritten[original.size()];
    difference = {stream, number, {}, withoutLineEnd(text), "there is more output"};
  }

  if (difference && !aligned)
    doubt = llvm::formatv("the outputs differ, but so does the number of lines on {0} between runs "
                          "of the original; leave out those that come and go with --ignore",
                          describe(stream, printed.file));
  if (difference) difference->file = printed.file;
  if (!comparison.difference) comparison.difference = difference;
  return doubt;
}

std::optional<std::string> compareFile(const Printed &written, const Settings &settings,
                                       Comparison &comparison) {
  const StringRef original = written.original, rewritten = written.rewritten;
  if (!isBinary(original)) return compareStream(Stream::File, written, settings, comparison);
  if (original == rewritten) {
    comparison.bytes += original.size();
    return std::nullopt;
  }
  if (original != written.simulated || original != written.shifted)
    return "the binary file '" + written.file + "' differs between runs of the original";
  const std::size_t offset = std::ranges::mismatch(original, rewritten).in1 - original.begin();
  std::string reason = llvm::formatv("the bytes differ from offset {0}", offset);
  if (original.size() != rewritten.size())
    reason += llvm::formatv("; {0} bytes became {1}", original.size(), rewritten.size());
  if (!comparison.difference)
    comparison.difference = {.stream = Stream::File, .reason = reason, .file = written.file};
  return std::nullopt;
}

} // namespace pwadvise::validate
