#include "validate/Manifest.h"

#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace json = llvm::json;

namespace pwadvise::validate {
namespace {

constexpr const char *formatName = "pwadvise-bundle";

/// A bundle is in the earliest version of the format that can hold it. The first has the fields of
/// a validation's one entrant at the top, the second a list of entrants, and the third adds what
/// `surroundingsOf` gives.
constexpr int plainVersion = 1, contestVersion = 2, latestVersion = 3;

constexpr std::array<llvm::StringRef, 3> goalNames = {"validation", "tuning", "benchmark"};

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
  if (std::error_code unreadable; !is_regular_file(bundle / entry::manifest, unreadable))
    return nullptr;
  auto value = llvm::expectedToOptional(json::parse(readFile(bundle / entry::manifest)));
  const json::Object *object = value ? value->getAsObject() : nullptr;
  if (!object || object->getString("format") != formatName) return nullptr;
  return *value;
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
  const auto *goal = llvm::find(goalNames, object.getString("goal"));
  if (goal == goalNames.end()) return false;
  manifest.goal = static_cast<Goal>(goal - goalNames.begin());
  return entrants && !entrants->empty() && llvm::all_of(*entrants, [&](const json::Value &each) {
           return readEntrant(each, manifest.entrants.emplace_back());
         });
}

json::Object surroundingsOf(const Manifest &manifest) {
  const Settings &settings = manifest.settings;
  return json::Object{
      {"run-cmd", text(settings.runCommand)},     {"start-folder", text(manifest.startFolder)},
      {"stdin", !settings.input.empty()},         {"env", texts(settings.environment)},
      {"compare", texts(settings.comparedFiles)}, {"launcher", text(settings.launcher)}};
}

bool readSurroundings(json::ObjectMapper &fields, const Path &bundle, Manifest &manifest) {
  Settings &settings = manifest.settings;
  bool hasInput = false;
  if (!fields.map("stdin", hasInput)) return false;
  if (hasInput) settings.input = bundle / entry::input;
  if (hasInput && !is_regular_file(bundle / entry::input))
    throw Stop{Verdict::NotRun, settings.input + " is missing"};
  return fields.map("run-cmd", settings.runCommand) &&
         fields.map("start-folder", manifest.startFolder) &&
         fields.map("env", settings.environment) && fields.map("compare", settings.comparedFiles) &&
         fields.map("launcher", settings.launcher);
}

} // namespace

std::optional<Place> placeNamed(std::string_view name) {
  for (Place place : {Place::Gpu, Place::HostDevice, Place::HostFallback, Place::HostThreads})
    if (name == nameOf(place)) return place;
  return std::nullopt;
}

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
  const json::Object surroundings = surroundingsOf(manifest);
  const bool hasSurroundings = surroundings != surroundingsOf({});
  if (hasSurroundings)
    for (const auto &[key, value] : surroundings) object[key] = value;
  if (manifest.goal == Goal::Validation && !hasSurroundings) {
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
    object["version"] = hasSurroundings ? latestVersion : contestVersion;
    object["goal"] = goalNames[static_cast<int>(manifest.goal)];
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
      readEntrants(value, version, manifest) &&
      (version <= contestVersion || readSurroundings(fields, bundle, manifest));
  if (!complete || checkSettings(settings)) throw Stop{Verdict::NotRun, file + " is damaged"};
  return manifest;
}

bool isBundle(const Path &folder) { return parse(folder).kind() == json::Value::Object; }

} // namespace pwadvise::validate
