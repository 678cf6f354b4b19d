#include "report/Json.h"

namespace pwadvise::report {
namespace {

using Json = nlohmann::ordered_json;

const char *nameOf(Severity severity) {
  return severity == Severity::Remark    ? "remark"
         : severity == Severity::Warning ? "warning"
                                         : "error";
}

Json positionOf(const SourceFile &file, unsigned offset) {
  Position position = file.positionOf(offset);
  return {{"line", position.line}, {"column", position.column}};
}

Json placeOf(Span span) {
  if (!span.file) return {{"file", nullptr}, {"range", nullptr}};
  return {
      {"file", span.file->name},
      {"range",
       {{"start", positionOf(*span.file, span.begin)}, {"end", positionOf(*span.file, span.end)}}}};
}

Json jsonOf(const LoopSummary &loop) {
  Json json = {{"file", loop.keyword.file->name}};
  json.update(positionOf(*loop.keyword.file, loop.keyword.begin));
  json.update({{"function", loop.function},
               {"depth", loop.depth},
               {"verdict", loop.verdict},
               {"patterns", loop.patterns},
               {"guard", loop.guard ? Json(*loop.guard) : Json()},
               {"transforms", loop.transforms},
               {"rewritten", loop.isRewritten},
               {"benefit", loop.benefit ? Json(*loop.benefit) : Json()}});
  if (loop.fronts)
    json["wavefront"] = {{"counters", loop.fronts->counters},
                         {"distances", loop.fronts->distances},
                         {"front", loop.fronts->front}};
  return json;
}

Json jsonOf(const RegionSummary &region) {
  Json json = placeOf(region.span);
  json.update({{"function", region.function},
               {"guard", region.guard ? Json(*region.guard) : Json()},
               {"arrays", Json::array()},
               {"updates", Json::array()}});
  for (const auto &[section, moves] : region.arrays)
    json["arrays"].push_back({{"section", section}, {"moves", moves}});
  for (const Note &update : region.updates) {
    json["updates"].push_back({{"message", update.message}});
    json["updates"].back().update(placeOf(update.span));
  }
  return json;
}

Json jsonOf(const Diagnostic &diagnostic) {
  Json json = {{"id", diagnostic.id},
               {"severity", nameOf(diagnostic.severity)},
               {"message", diagnostic.message}};
  json.update(placeOf(diagnostic.span));
  Json &notes = json["notes"] = Json::array();
  for (const Note &note : diagnostic.notes) {
    notes.push_back({{"message", note.message}});
    notes.back().update(placeOf(note.span.file ? note.span : diagnostic.span));
    if (!note.picture.empty()) notes.back()["picture"] = note.picture;
  }
  Json &fixes = json["fixes"] = Json::array();
  for (const Fix &fix : diagnostic.fixes) {
    Json edits = Json::array();
    for (const Edit &edit : fix.edits) {
      edits.push_back(placeOf(edit.span));
      edits.back()["text"] = edit.text;
    }
    fixes.push_back({{"message", fix.message}, {"edits", edits}});
  }
  return json;
}

} // namespace

Json toJson(const Report &report) {
  Json json = {{"version", 1}, {"loops", Json::array()}, {"diagnostics", Json::array()}};
  for (const LoopSummary &loop : report.loops) json["loops"].push_back(jsonOf(loop));
  for (const Diagnostic &diagnostic : report.diagnostics)
    json["diagnostics"].push_back(jsonOf(diagnostic));
  json["regions"] = Json::array();
  for (const RegionSummary &region : report.regions) json["regions"].push_back(jsonOf(region));
  return json;
}

std::string textOf(const Json &json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

} // namespace pwadvise::report
