#include "lsp/Protocol.h"

#include "emit/Edit.h"
#include "model/Unicode.h"
#include "report/Report.h"
#include "report/Uri.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::lsp {
namespace {

enum Level { Error = 1, Warning, Information, Hint };

} // namespace

Lines::Lines(std::string_view text)
    : text(text), starts{text.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0} {
  for (size_t at = 0; at < text.size(); ++at)
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n")))
      starts.push_back(at + 1);
}

Json Lines::positionOf(size_t offset) const {
  offset = std::max(offset, starts.front());
  const auto start = std::ranges::upper_bound(starts, offset) - 1;
  return {{"line", start - starts.begin()},
          {"character", utf16Length(text.substr(*start, offset - *start))}};
}

size_t Lines::offsetOf(const Json &position) const {
  const auto number = position.at("line").get<size_t>();
  if (number >= starts.size()) return text.size();
  const std::string_view rest = text.substr(starts[number]);
  return starts[number] + bytesOfUtf16(rest.substr(0, rest.find_first_of("\r\n")),
                                       position.at("character").get<size_t>());
}

const Document *Translator::documentOf(const SourceFile &file) const {
  if (file.path == document.path) return &document;
  for (const Document &other : llvm::make_second_range(workspace.documents))
    if (other.path == file.path) return &other;
  return nullptr;
}

std::string Translator::uriOf(const SourceFile &file) const {
  const Document *open = documentOf(file);
  return open ? open->uri : report::uriOf(file.path);
}

Json Translator::rangeOf(Span span) {
  const Lines &own = lines.try_emplace(span.file, span.file->text).first->second;
  return {{"start", own.positionOf(span.begin)}, {"end", own.positionOf(span.end)}};
}

std::optional<Json> Translator::diagnosticOf(const Diagnostic &diagnostic, bool isOpportunity) {
  Span place = diagnostic.span;
  std::string message = diagnostic.message;
  if (!isInDocument(place)) {
    if (diagnostic.id != "compile-error") return std::nullopt;
    if (place.file) message = report::placeOf(place) + ": " + message;
    auto lead =
        llvm::find_if(diagnostic.notes, [&](const Note &note) { return isInDocument(note.span); });
    if (lead == diagnostic.notes.end()) return lsp::diagnosticOf(message);
    place = lead->span;
  }
  Json related = Json::array();
  for (const Note &note : diagnostic.notes)
    if (note.span.file)
      related.push_back(
          {{"location", {{"uri", uriOf(*note.span.file)}, {"range", rangeOf(note.span)}}},
           {"message", asUtf8(note.message)}});
    else if (note.picture.empty())
      message += "\n" + note.message;
  const Level level = diagnostic.severity == Severity::Error     ? Error
                      : diagnostic.severity == Severity::Warning ? Warning
                      : isOpportunity                            ? Information
                                                                 : Hint;
  return Json{{"range", rangeOf(place)},    {"severity", level},
              {"code", diagnostic.id},      {"source", "pwadvise"},
              {"message", asUtf8(message)}, {"relatedInformation", related}};
}

Json Translator::workspaceEditOf(const std::vector<Edit> &edits,
                                 const std::map<std::string, std::string> &newFiles) {
  Json changes = Json::object(), versions = Json::object();
  for (const Edit &edit : emit::joined(edits)) {
    const std::string uri = uriOf(*edit.span.file);
    changes[uri].push_back({{"range", rangeOf(edit.span)}, {"newText", asUtf8(edit.text)}});
    if (const Document *open = documentOf(*edit.span.file)) versions[uri] = open->version;
  }
  if (!workspace.takesVersionedEdits && newFiles.empty()) return {{"changes", changes}};
  Json versioned = Json::array();
  for (const auto &[path, text] : newFiles) {
    const SourceFile file(path, path, "");
    const Json start = {{"line", 0}, {"character", 0}};
    versioned.push_back(
        {{"kind", "create"}, {"uri", uriOf(file)}, {"options", {{"overwrite", true}}}});
    changes[uriOf(file)].push_back(
        {{"range", {{"start", start}, {"end", start}}}, {"newText", asUtf8(text)}});
  }
  for (const auto &[uri, own] : changes.items())
    versioned.push_back(
        {{"textDocument", {{"uri", uri}, {"version", versions[uri]}}}, {"edits", own}});
  return {{"documentChanges", versioned}};
}

Json diagnosticOf(const std::string &message) {
  const Json start = {{"line", 0}, {"character", 0}};
  return {{"range", {{"start", start}, {"end", start}}},
          {"severity", Error},
          {"code", "compile-error"},
          {"source", "pwadvise"},
          {"message", asUtf8(message)}};
}

} // namespace pwadvise::lsp
