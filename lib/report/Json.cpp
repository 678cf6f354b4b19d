#include "report/Json.h"

#include "report/Overview.h"

namespace pwadvise::report {
namespace {

using Json = nlohmann::ordered_json;

Json positionOf(const SourceFile &file, unsigned offset) {
  Position position = file.positionOf(offset);
  return {{"line", position.line}, {"column", position.column}};
}

Json locationOf(Span span) {
  if (!span.file) return {{"file", nullptr}, {"range", nullptr}};
  return {
      {"file", span.file->name},
      {"range",
       {{"start", positionOf(*span.file, span.begin)}, {"end", positionOf(*span.file, span.end)}}}};
}

Json jsonOf(const std::vector<Range> &ranges) {
  Json json = Json::array();
  for (const auto &[section, moves] : ranges)
    json.push_back({{"section", section}, {"moves", moves}});
  return json;
}

Json referenceTo(const LoopSummary &loop) {
  Json json = {{"file", loop.keyword.file->name}};
  json.update(positionOf(*loop.keyword.file, loop.keyword.begin));
  return json;
}

Json jsonOf(const LoopSummary &loop) {
  Json json = referenceTo(loop);
  json.update({{"function", loop.function},
               {"depth", loop.depth},
               {"verdict", loop.verdict},
               {"patterns", loop.patterns},
               {"guard", loop.guard ? Json(*loop.guard) : Json()},
               {"transforms", loop.transforms},
               {"rewritten", loop.isRewritten},
               {"benefit", loop.benefit ? Json(*loop.benefit) : Json()},
               {"id", loop.id},
               {"scoping", Json::array()},
               {"ranges", jsonOf(loop.ranges)}});
  for (const auto &[name, sharing, op] : loop.scoping)
    json["scoping"].push_back(
        {{"name", name}, {"sharing", sharing}, {"operator", op.empty() ? Json() : Json(op)}});
  if (loop.share) json["share"] = *loop.share;
  if (loop.counts)
    json["profile"] = {{"entries", static_cast<uint64_t>(loop.counts->entries)},
                       {"iterations", static_cast<uint64_t>(loop.counts->iterations)}};
  if (loop.fronts)
    json["wavefront"] = {{"counters", loop.fronts->counters},
                         {"distances", loop.fronts->distances},
                         {"front", loop.fronts->front}};
  return json;
}

Json jsonOf(const RegionSummary &region) {
  Json json = locationOf(region.span);
  json.update({{"function", region.function},
               {"guard", region.guard ? Json(*region.guard) : Json()},
               {"arrays", jsonOf(region.arrays)},
               {"updates", Json::array()}});
  for (const Note &update : region.updates) {
    json["updates"].push_back({{"message", update.message}});
    json["updates"].back().update(locationOf(update.span));
  }
  return json;
}

Json jsonOf(const Diagnostic &diagnostic) {
  Json json = {{"id", diagnostic.id},
               {"severity", nameOf(diagnostic.severity)},
               {"message", diagnostic.message}};
  json.update(locationOf(diagnostic.span));
  Json &notes = json["notes"] = Json::array();
  for (const Note &note : diagnostic.notes) {
    notes.push_back({{"message", note.message}});
    notes.back().update(locationOf(note.span.file ? note.span : diagnostic.span));
    if (!note.picture.empty()) notes.back()["picture"] = note.picture;
  }
  Json &fixes = json["fixes"] = Json::array();
  for (const Fix &fix : diagnostic.fixes) {
    Json edits = Json::array();
    for (const Edit &edit : fix.edits) {
      edits.push_back(locationOf(edit.span));
      edits.back()["text"] = edit.text;
    }
    fixes.push_back({{"message", fix.message}, {"edits", edits}});
  }
  return json;
}

Json jsonOf(const std::vector<Overview::Group> &groups) {
  Json json = Json::array();
  for (const Overview::Group &group : groups)
    json.push_back({{"id", group.id}, {"count", group.count}});
  return json;
}

Json jsonOf(const std::vector<const LoopSummary *> &loops) {
  Json json = Json::array();
  for (const LoopSummary *loop : loops) {
    json.push_back(referenceTo(*loop));
    json.back().update(
        {{"function", loop->function}, {"id", loop->id}, {"share", loop->share.value_or(0)}});
  }
  return json;
}

} // namespace

Json toSummaryJson(const Report &report) {
  const Overview overview = overviewOf(report);
  return {{"sources", report.coverage.sources},
          {"headers", report.coverage.headers},
          {"broken", report.coverage.broken},
          {"others", report.coverage.others},
          {"measured", report.isMeasured},
          {"patterns", jsonOf(overview.patterns)},
          {"obstacles", jsonOf(overview.obstacles)},
          {"opportunities", jsonOf(overview.opportunities)},
          {"bottlenecks", jsonOf(overview.bottlenecks)}};
}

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
