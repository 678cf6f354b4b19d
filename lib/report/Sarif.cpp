#include "report/Sarif.h"

#include "model/Unicode.h"
#include "report/Catalogue.h"
#include "report/Uri.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace pwadvise::report {
namespace {

using Json = nlohmann::ordered_json;
using llvm::StringRef;

constexpr const char *RootId = "%SRCROOT%";

const char *levelOf(Severity severity) {
  return severity == Severity::Remark ? "note" : nameOf(severity);
}

/// In a message, brackets would make a link, as in `f[i](1)`.
Json messageOf(StringRef text) {
  return {{"text", asUtf8(llvm::join(llvm::split(text, "]("), "] ("))}};
}

size_t columnOf(const SourceFile &file, unsigned offset) {
  StringRef before = StringRef(file.text).slice(file.startOfLine(offset), offset);
  if (before.data() == file.text.data()) before.consume_front(ByteOrderMark);
  return utf16Length(before) + 1;
}

Json regionOf(Span span) {
  const SourceFile &file = *span.file;
  return {{"startLine", file.positionOf(span.begin).line},
          {"startColumn", columnOf(file, span.begin)},
          {"endLine", file.positionOf(span.end).line},
          {"endColumn", columnOf(file, span.end)}};
}

Json ruleOf(const Diagnostic &first) {
  const Entry *known = entryFor(first.id);
  const Entry entry = known ? *known : Entry{first.id, first.id, first.id};
  std::string name;
  for (StringRef word : llvm::split(entry.id, '-'))
    name += word.take_front().upper() + word.drop_front().str();
  const bool isDefect = entry.id.starts_with("race-") || entry.id.starts_with("map-");
  return {{"id", entry.id},
          {"name", name},
          {"shortDescription", {{"text", StringRef(entry.meaning).split(". ").first}}},
          {"fullDescription", {{"text", entry.meaning}}},
          {"help", {{"text", entry.help}, {"markdown", entry.help}}},
          {"defaultConfiguration", {{"level", levelOf(first.severity)}}},
          {"properties", {{"tags", {isDefect ? "correctness" : "performance"}}}}};
}

class Log {
public:
  explicit Log(StringRef root) : root(root.rtrim('/').str() + "/") {}

  void add(const Diagnostic &diagnostic) {
    isSuccessful &= diagnostic.id != "compile-error";
    // A result must have a place.
    if (!diagnostic.span.file) {
      notifications.push_back(
          {{"level", levelOf(diagnostic.severity)}, {"message", messageOf(diagnostic.message)}});
      return;
    }
    auto [rule, isNew] = ruleIndices.try_emplace(diagnostic.id, rules.size());
    if (isNew) rules.push_back(ruleOf(diagnostic));
    std::string text = diagnostic.message;
    Json related = Json::array();
    for (const Note &note : diagnostic.notes) {
      if (!note.span.file) {
        text += "\n" + note.message;
        continue;
      }
      related.push_back({{"id", related.size() + 1},
                         {"physicalLocation", locationOf(note.span)},
                         {"message", messageOf(note.message)}});
    }
    Json result = {
        {"ruleId", diagnostic.id},
        {"ruleIndex", rule->second},
        {"level", levelOf(diagnostic.severity)},
        {"message", messageOf(text)},
        {"locations", {{{"physicalLocation", locationOf(diagnostic.span)}}}},
        {"partialFingerprints", {{"primaryLocationLineHash", fingerprintOf(diagnostic)}}}};
    if (!related.empty()) result["relatedLocations"] = related;
    for (const Fix &fix : diagnostic.fixes) result["fixes"].push_back(jsonOf(fix));
    results.push_back(result);
  }

  Json run(const std::string &version) const {
    return {
        {"tool",
         {{"driver",
           {{"name", "pwadvise"},
            {"version", version},
            {"semanticVersion", version},
            {"rules", rules}}}}},
        {"invocations",
         {{{"executionSuccessful", isSuccessful}, {"toolExecutionNotifications", notifications}}}},
        {"originalUriBaseIds", {{RootId, {{"uri", uriOf(root)}}}}},
        {"columnKind", "utf16CodeUnits"},
        {"results", results}};
  }

private:
  Json artifactOf(const SourceFile &file) const {
    StringRef path = file.path;
    if (!path.consume_front(root)) return {{"uri", uriOf(path)}};
    return {{"uri", uriOf(path)}, {"uriBaseId", RootId}};
  }

  Json locationOf(Span span) const {
    return {{"artifactLocation", artifactOf(*span.file)}, {"region", regionOf(span)}};
  }

  Json jsonOf(const Fix &fix) const {
    Json changes = Json::array();
    for (const Edit &edit : fix.edits) {
      const Json artifact = artifactOf(*edit.span.file);
      if (changes.empty() || changes.back()["artifactLocation"] != artifact)
        changes.push_back({{"artifactLocation", artifact}});
      changes.back()["replacements"].push_back(
          {{"deletedRegion", regionOf(edit.span)},
           {"insertedContent", {{"text", asUtf8(edit.text)}}}});
    }
    return {{"description", messageOf(fix.message)}, {"artifactChanges", changes}};
  }

  /// The same for as long as the line is, wherever in the file it moves to.
  std::string fingerprintOf(const Diagnostic &diagnostic) {
    const SourceFile &file = *diagnostic.span.file;
    std::string key(file.lineAt(diagnostic.span.begin).substr(0, 1000));
    std::erase_if(key, llvm::isSpace);
    const std::string hash = llvm::utohexstr(llvm::xxh3_64bits(diagnostic.id + key), true, 16);
    return hash + ":" + std::to_string(++occurrences[{&file, hash}]);
  }

  std::string root;
  Json rules = Json::array(), results = Json::array(), notifications = Json::array();
  std::map<std::string, size_t> ruleIndices;
  std::map<std::pair<const SourceFile *, std::string>, unsigned> occurrences;
  bool isSuccessful = true;
};

} // namespace

Json toSarif(const Report &report, const std::string &root, const std::string &version) {
  Log log(root);
  for (const Diagnostic &diagnostic : report.diagnostics) log.add(diagnostic);
  return {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", Json::array({log.run(version)})}};
}

} // namespace pwadvise::report
