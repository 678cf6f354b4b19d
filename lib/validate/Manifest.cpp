#include "validate/Manifest.h"

#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace json = llvm::json;

namespace pwadvise::validate {
namespace {

constexpr const char *formatName = "pwadvise-bundle";
/// A validation is in the first version of the format, with its one entrant's fields at the top.
constexpr int plainVersion = 1, latestVersion = 2;

/// JSON holds only UTF-8, and a changed argument or pattern would change the verdict.
json::Value text(const std::string &string) {
  if (json::isUTF8(string)) return string;
  throw Stop{Verdict::NotRun, "'" + json::fixUTF8(string) + "' is not valid UTF-8"};
}

json::Value texts(const std::vector<std::string> &strings) {
  return json::Array(llvm::map_range(strings, text));
}

/// The manifest's JSON, or null if there is none.
json::Value parse(const Path &bundle) {
  if (!is_regular_file(bundle / entry::manifest)) return nullptr;
  auto value = llvm::expectedToOptional(json::parse(readFile(bundle / entry::manifest)));
  const json::Object *object = value ? value->getAsObject() : nullptr;
  if (!object || object->getString("format") != formatName) return nullptr;
  return *value;
}

std::optional<Place> placeNamed(llvm::StringRef name) {
  for (Place place : {Place::Gpu, Place::HostDevice, Place::HostFallback, Place::HostThreads})
    if (name == nameOf(place)) return place;
  return std::nullopt;
}

json::Object jsonOf(const Entrant &entrant) {
  return json::Object{{"place", nameOf(entrant.place)}, {"notes", texts(entrant.notes)}};
}

bool readEntrant(const json::Value &value, Entrant &entrant) {
  json::Path::Root root;
  json::ObjectMapper fields(value, root);
  std::string place;
  const bool complete = fields && fields.map("place", place) && placeNamed(place) &&
                        fields.map("notes", entrant.notes) &&
                        fields.mapOptional("name", entrant.name) &&
                        fields.mapOptional("reference", entrant.isReference) &&
                        fields.mapOptional("failure", entrant.failure);
  entrant.place = placeNamed(place).value_or(Place::Gpu);
  return complete;
}

bool readEntrants(const json::Value &value, int version, Manifest &manifest) {
  if (version == plainVersion) return readEntrant(value, manifest.entrants.emplace_back());
  const json::Object &object = *value.getAsObject();
  const json::Array *entrants = object.getArray("entrants");
  manifest.goal = object.getString("goal") == "tuning" ? Goal::Tuning : Goal::Benchmark;
  return entrants && !entrants->empty() && llvm::all_of(*entrants, [&](const json::Value &each) {
           return readEntrant(each, manifest.entrants.emplace_back());
         });
}

} // namespace

Path Manifest::fileOf(std::size_t entrant, const char *program) const {
  if (goal == Goal::Validation) return program;
  return Path(entry::variants) / (program + std::to_string(entrant + 1));
}

void writeManifest(const Manifest &manifest, const Path &bundle) {
  const Settings &settings = manifest.settings;
  json::Object object{{"format", formatName},
                      {"program", json::fixUTF8(manifest.programName)},
                      {"run-args", text(settings.runArguments)},
                      {"rtol", settings.relativeTolerance},
                      {"atol", settings.absoluteTolerance},
                      {"ignore", texts(settings.ignored)},
                      {"timeout", settings.timeLimitSeconds},
                      {"skip", texts(settings.skipped)},
                      {"executions", settings.executions}};
  if (manifest.goal == Goal::Validation) {
    object["version"] = plainVersion;
    for (auto &[key, value] : jsonOf(manifest.entrants.front())) object[key] = value;
  } else {
    json::Array entrants;
    for (const Entrant &entrant : manifest.entrants) {
      json::Object fields = jsonOf(entrant);
      fields["name"] = json::fixUTF8(entrant.name);
      fields["reference"] = entrant.isReference;
      fields["failure"] = json::fixUTF8(entrant.failure);
      entrants.push_back(std::move(fields));
    }
    object["version"] = latestVersion;
    object["goal"] = manifest.goal == Goal::Tuning ? "tuning" : "benchmark";
    object["runs"] = settings.runs;
    object["timer"] = text(settings.timer);
    object["entrants"] = std::move(entrants);
  }
  writeFile(bundle / entry::manifest,
            llvm::formatv("{0:2}\n", json::Value(std::move(object))).str());
}

Manifest readManifest(const Path &bundle) {
  const std::string file = bundle / entry::manifest;
  const json::Value value = parse(bundle);
  json::Path::Root root;
  json::ObjectMapper fields(value, root);
  int version = 0;
  if (!fields || !fields.map("version", version) || version < plainVersion)
    throw Stop{Verdict::NotRun, file + " is missing or damaged"};
  if (version > latestVersion)
    throw Stop{Verdict::NotRun,
               llvm::formatv("{0} is in version {1} of the format, and this runner reads up to {2}",
                             file, version, latestVersion)};

  Manifest manifest;
  Settings &settings = manifest.settings;
  const bool complete =
      fields.map("program", manifest.programName) &&
      fields.map("run-args", settings.runArguments) &&
      fields.map("rtol", settings.relativeTolerance) &&
      fields.map("atol", settings.absoluteTolerance) && fields.map("ignore", settings.ignored) &&
      fields.map("timeout", settings.timeLimitSeconds) &&
      fields.mapOptional("runs", settings.runs) && fields.mapOptional("timer", settings.timer) &&
      fields.mapOptional("skip", settings.skipped) &&
      fields.mapOptional("executions", settings.executions) &&
      readEntrants(value, version, manifest);
  if (!complete || checkSettings(settings)) throw Stop{Verdict::NotRun, file + " is damaged"};
  return manifest;
}

bool isBundle(const Path &folder) { return parse(folder).kind() == json::Value::Object; }

} // namespace pwadvise::validate
