#include "report/Fixes.h"

#include "emit/Edit.h"
#include "model/Unicode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::report {
namespace {

/// Bytes from 128 on stay as they are: an escape would turn Latin-1 into UTF-8.
std::string scalarOf(std::string_view bytes) {
  std::string text = "\"";
  for (char c : bytes)
    if (c == '"' || c == '\\')
      text += {'\\', c};
    else if (c == '\n')
      text += "\\n";
    else if (static_cast<unsigned char>(c) < ' ')
      text += "\\x" + llvm::toHex(llvm::StringRef(&c, 1));
    else
      text += c;
  return text + "\"";
}

std::string itemOf(const Diagnostic &diagnostic, const std::vector<Edit> &edits) {
  std::string text = llvm::formatv(
      "  - DiagnosticName: {0}\n    DiagnosticMessage:\n      Message: {1}\n      FilePath: {2}\n"
      "      FileOffset: {3}\n      Replacements:{4}\n",
      diagnostic.id, scalarOf(asUtf8(diagnostic.message)), scalarOf(diagnostic.span.file->path),
      diagnostic.span.begin, edits.empty() ? " []" : "");
  for (const Edit &edit : edits)
    text += llvm::formatv("        - FilePath: {0}\n          Offset: {1}\n          Length: {2}\n"
                          "          ReplacementText: {3}\n",
                          scalarOf(edit.span.file->path), edit.span.begin,
                          edit.span.end - edit.span.begin, scalarOf(edit.text));
  const std::string level = nameOf(diagnostic.severity);
  return text + "    Level: " + llvm::toUpper(level.front()) + level.substr(1) + "\n";
}

} // namespace

std::string toFixesYaml(const Report &report, const std::vector<Edit> &edits,
                        const std::string &mainFile) {
  std::map<std::string, std::map<unsigned, const Diagnostic *>> byPlace;
  for (const Diagnostic &each : report.diagnostics)
    if (each.span.file) byPlace[each.span.file->path].emplace(each.span.begin, &each);
  std::map<const Diagnostic *, std::vector<Edit>> owned;
  std::string items;
  for (const Edit &edit : emit::joined(edits)) {
    const auto &places = byPlace[edit.span.file->path];
    auto distance = [&](const auto &place) {
      return std::abs(int64_t(place.first) - int64_t(edit.span.begin));
    };
    if (places.empty())
      items +=
          itemOf({"rewrite", Severity::Remark, edit.span, "needed by a change elsewhere"}, {edit});
    else
      owned[std::ranges::min_element(places, {}, distance)->second].push_back(edit);
  }
  for (const Diagnostic &each : report.diagnostics)
    if (each.span.file && (each.severity != Severity::Remark || owned.contains(&each)))
      items += itemOf(each, owned[&each]);
  return "---\nMainSourceFile: " + scalarOf(mainFile) +
         "\nDiagnostics:" + (items.empty() ? " []\n" : "\n" + items) + "...\n";
}

} // namespace pwadvise::report
