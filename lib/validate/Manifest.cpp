#include "validate/Manifest.h"

#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace json = llvm::json;

namespace pwadvise::validate {
namespace {

constexpr const char *formatName = "pwadvise-bundle";
constexpr int formatVersion = 1;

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

} // namespace

void writeManifest(const Manifest &manifest, const Path &bundle) {
  const Settings &settings = manifest.settings;
  const json::Value value = json::Object{{"format", formatName},
                                         {"version", formatVersion},
                                         {"place", nameOf(manifest.place)},
                                         {"program", json::fixUTF8(manifest.programName)},
                                         {"run-args", text(settings.runArguments)},
                                         {"rtol", settings.relativeTolerance},
                                         {"atol", settings.absoluteTolerance},
                                         {"ignore", texts(settings.ignored)},
                                         {"timeout", settings.timeLimitSeconds},
                                         {"notes", texts(manifest.notes)}};
  writeFile(bundle / entry::manifest, llvm::formatv("{0:2}\n", value).str());
}

Manifest readManifest(const Path &bundle) {
  const std::string file = bundle / entry::manifest;
  const json::Value value = parse(bundle);
  json::Path::Root root;
  json::ObjectMapper fields(value, root);
  int version = 0;
  if (!fields || !fields.map("version", version))
    throw Stop{Verdict::NotRun, file + " is missing or damaged"};
  if (version != formatVersion)
    throw Stop{
        Verdict::NotRun,
        llvm::formatv("{0} is in version {1} of the format, and this runner reads version {2}",
                      file, version, formatVersion)};

  Manifest manifest;
  Settings &settings = manifest.settings;
  std::string place;
  const bool complete =
      fields.map("place", place) && fields.map("program", manifest.programName) &&
      fields.map("run-args", settings.runArguments) &&
      fields.map("rtol", settings.relativeTolerance) &&
      fields.map("atol", settings.absoluteTolerance) && fields.map("ignore", settings.ignored) &&
      fields.map("timeout", settings.timeLimitSeconds) && fields.map("notes", manifest.notes);
  if (!complete || !placeNamed(place) || checkSettings(settings))
    throw Stop{Verdict::NotRun, file + " is damaged"};
  manifest.place = *placeNamed(place);
  return manifest;
}

bool isBundle(const Path &folder) { return parse(folder).kind() == json::Value::Object; }

} // namespace pwadvise::validate
