#include "emit/Edit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

#include <map>
#include <ranges>

namespace pwadvise::emit {
namespace {

constexpr size_t ContextLines = 3;

using Lines = std::vector<std::string>;

/// The lines of `text`, with their endings.
Lines linesOf(std::string_view text) {
  Lines lines;
  while (!text.empty()) {
    size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    lines.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return lines;
}

struct MarkedLine {
  char mark;
  std::string text;
};

void appendChange(std::vector<MarkedLine> &out, const Lines &before, const Lines &after) {
  size_t head = std::ranges::mismatch(before, after).in1 - before.begin(), tail = 0;
  while (head + tail < std::min(before.size(), after.size()) &&
         before[before.size() - 1 - tail] == after[after.size() - 1 - tail])
    ++tail;
  for (size_t at = 0; at < before.size() - tail; ++at)
    out.push_back({at < head ? ' ' : '-', before[at]});
  for (size_t at = head; at < after.size(); ++at)
    out.push_back({at < after.size() - tail ? '+' : ' ', after[at]});
}

/// Every line of the old and the new file.
std::vector<MarkedLine> markedLines(const SourceFile &file, const std::vector<Edit> &edits) {
  auto endOfLine = [&](unsigned offset) {
    return std::min(file.text.find('\n', offset), file.text.size() - 1) + 1;
  };
  std::vector<std::pair<Span, std::vector<Edit>>> groups;
  for (const Edit &edit : inOrder(edits)) {
    unsigned begin = edit.span.begin;
    if (groups.empty() || groups.back().first.end <= begin)
      groups.push_back({{&file, file.startOfLine(begin)}, {}});
    groups.back().first.end = endOfLine(edit.span.end);
    groups.back().second.push_back(edit);
  }
  std::vector<MarkedLine> out;
  unsigned done = 0;
  auto keepUntil = [&](size_t end) {
    for (std::string &line : linesOf(std::string_view(file.text).substr(done, end - done)))
      out.push_back({' ', line});
  };
  for (const auto &[lines, own] : groups) {
    keepUntil(lines.begin);
    appendChange(out, linesOf(lines.text()), linesOf(applied(lines, own)));
    done = lines.end;
  }
  keepUntil(file.text.size());
  return out;
}

std::string labelOf(std::string_view name) {
  while (name.starts_with("./") || name.starts_with('/')) name.remove_prefix(name.find('/') + 1);
  // A tab tells `patch` where a name with spaces ends.
  return std::string(name) + (name.find(' ') == std::string_view::npos ? "\n" : "\t\n");
}

} // namespace

Span wholeOf(const SourceFile &file) {
  return {&file, 0, static_cast<unsigned>(file.text.size()), true};
}

std::string applied(Span within, std::vector<Edit> edits) {
  std::string text;
  unsigned done = within.begin;
  for (const Edit &edit : inOrder(std::move(edits))) {
    if (edit.span.begin < done || edit.span.end > within.end)
      llvm::report_fatal_error(llvm::Twine("pwadvise made edits that overlap, at byte ") +
                               llvm::Twine(edit.span.begin) + " of " + within.file->name);
    text.append(within.file->text, done, edit.span.begin - done) += edit.text;
    done = edit.span.end;
  }
  return text.append(within.file->text, done, within.end - done);
}

std::vector<Edit> inOrder(std::vector<Edit> edits) {
  std::multimap<std::pair<unsigned, unsigned>, Edit> ordered;
  for (Edit &edit : edits)
    ordered.emplace(std::pair(edit.span.begin, edit.span.end), std::move(edit));
  auto values = std::views::values(ordered);
  return {values.begin(), values.end()};
}

std::vector<Edit> composed(const SourceFile &file, const std::vector<Edit> &first,
                           const std::vector<Edit> &second) {
  if (second.empty()) return first;
  // Ranges of the file in between: what `first` wrote, and what `second` replaces.
  struct Touch {
    unsigned end;
    unsigned growth; ///< Modulo the size of the type.
    const Edit *edit;
  };
  std::multimap<unsigned, Touch> touches;
  unsigned shift = 0;
  for (const Edit &edit : inOrder(first)) {
    unsigned begin = edit.span.begin + shift, size = edit.text.size(),
             growth = size - (edit.span.end - edit.span.begin);
    touches.insert({begin, {begin + size, growth, nullptr}});
    shift += growth;
  }
  for (const Edit &edit : second) touches.insert({edit.span.begin, {edit.span.end, 0, &edit}});

  std::vector<Edit> all;
  shift = 0;
  for (auto touch = touches.begin(); touch != touches.end();) {
    Span between = {second.front().span.file, touch->first, touch->first};
    unsigned begin = between.begin - shift;
    std::vector<Edit> own;
    for (; touch != touches.end() && touch->first <= between.end; ++touch) {
      between.end = std::max(between.end, touch->second.end);
      shift += touch->second.growth;
      if (touch->second.edit) own.push_back(*touch->second.edit);
    }
    all.push_back({{&file, begin, between.end - shift, true}, applied(between, own)});
  }
  return all;
}

std::vector<Edit> joined(const std::vector<Edit> &edits) {
  std::map<std::string, std::vector<Edit>> byFile;
  for (const Edit &edit : edits) byFile[edit.span.file->path].push_back(edit);
  std::vector<Edit> all;
  for (const auto &[path, own] : byFile)
    for (const Edit &edit : inOrder(own)) {
      Edit *last = all.empty() ? nullptr : &all.back();
      if (last && last->span.file->path == path && last->span.end == edit.span.begin)
        last->span.end = edit.span.end, last->text += edit.text;
      else
        all.push_back(edit);
    }
  return all;
}

std::string creatingDiff(const std::string &name, const std::string &text) {
  std::string diff = "--- /dev/null\n+++ b/" + labelOf(name) + "@@ -0,0 +1," +
                     std::to_string(llvm::count(text, '\n')) + " @@\n";
  for (llvm::StringRef line : llvm::split(llvm::StringRef(text).drop_back(), '\n'))
    diff += "+" + line.str() + "\n";
  return diff;
}

std::string unifiedDiff(const SourceFile &file, const std::vector<Edit> &edits) {
  if (edits.empty()) return "";
  std::vector<MarkedLine> lines = markedLines(file, edits);
  auto isShown = [&](size_t at) {
    auto from = lines.begin() + static_cast<ptrdiff_t>(at - std::min(at, ContextLines));
    auto to = lines.begin() + static_cast<ptrdiff_t>(std::min(at + ContextLines + 1, lines.size()));
    return std::any_of(from, to, [](const MarkedLine &line) { return line.mark != ' '; });
  };
  const std::string label = labelOf(file.name);
  std::string diff = "--- a/" + label + "+++ b/" + label;
  size_t oldLine = 1, newLine = 1;
  for (size_t at = 0; at < lines.size();) {
    if (!isShown(at)) {
      ++at, ++oldLine, ++newLine;
      continue;
    }
    std::string hunk;
    size_t oldCount = 0, newCount = 0;
    for (; at < lines.size() && isShown(at); ++at) {
      const auto &[mark, text] = lines[at];
      hunk += mark + text + (text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
      oldCount += mark != '+';
      newCount += mark != '-';
    }
    diff += "@@ -" + std::to_string(oldLine) + "," + std::to_string(oldCount) + " +" +
            std::to_string(newLine) + "," + std::to_string(newCount) + " @@\n" + hunk;
    oldLine += oldCount;
    newLine += newCount;
  }
  return diff;
}

} // namespace pwadvise::emit
