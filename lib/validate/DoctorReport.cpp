// The text and the JSON of a `Diagnosis`.

#include "validate/Doctor.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <nlohmann/json.hpp>

using Json = nlohmann::ordered_json;

namespace pwadvise::validate {
namespace {

constexpr std::size_t mostLogLines = 5;

bool hasFailed(const Sample &sample) { return exitStatus(sample.outcome) != 0; }

const char *statusOf(const Sample &sample) {
  if (hasFailed(sample)) return "fails";
  return sample.outcome.verdict == Verdict::Passed ? "works" : "builds";
}

std::string row(const std::string &label, const std::string &text) {
  return llvm::formatv("  {0,-29} {1}\n", label, text);
}

std::string rowsOf(const Found &found, const std::string &version = "") {
  if (!found.path) return row(found.name, "missing") + row("", "cure: " + found.cure);
  return row(found.name, found.path->string() + (version.empty() ? "" : ", " + version));
}

std::string rowsOf(const Sample &sample, const std::string &cure) {
  const std::string label = "  " + sample.model + " on " + nameOf(sample.place);
  if (sample.outcome.verdict == Verdict::Bundled) return row(label, "builds; no GPU to run it on");
  if (!hasFailed(sample)) return row(label, "works");

  std::string text = row(label, "fails: " + sample.outcome.summary);
  llvm::SmallVector<llvm::StringRef> log;
  llvm::StringRef(sample.outcome.log).split(log, '\n', -1, /*KeepEmpty=*/false);
  for (llvm::StringRef line : llvm::ArrayRef(log).take_front(mostLogLines))
    text += row("", "| " + line.str());
  // Without a compiler's messages, the summary says what to do.
  return log.empty() ? text : text + row("", "cure: " + cure);
}

std::string valid(const std::string &text) {
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

Json jsonOf(const Found &found) {
  return {{"name", valid(found.name)},
          {"path", found.path ? Json(valid(*found.path)) : Json()},
          {"cure", found.path ? Json() : Json(valid(found.cure))}};
}

Json jsonOf(const CompilerHealth &compiler) {
  Json json = jsonOf(compiler.found);
  json["version"] = compiler.found.path ? Json(valid(compiler.version)) : Json();
  json["trials"] = Json::array();
  for (const Sample &sample : compiler.samples) {
    const bool failed = hasFailed(sample);
    json["trials"].push_back({{"model", sample.model},
                              {"place", nameOf(sample.place)},
                              {"status", statusOf(sample)},
                              {"problem", failed ? Json(valid(sample.outcome.summary)) : Json()},
                              {"log", valid(sample.outcome.log)}});
    if (failed) json["cure"] = compiler.found.cure;
  }
  return json;
}

} // namespace

std::string toText(const Diagnosis &diagnosis) {
  std::string text = "devices\n" + row("processor", diagnosis.processor);
  for (const Gpu &gpu : diagnosis.gpus)
    text += row("GPU", llvm::formatv("{0}, sm_{1}", gpu.name, gpu.capability));
  if (diagnosis.gpus.empty()) text += row("GPU", "none");

  text += "\ncompilers\n";
  for (const CompilerHealth &compiler : diagnosis.compilers) {
    text += rowsOf(compiler.found, compiler.version);
    for (const Sample &sample : compiler.samples) text += rowsOf(sample, compiler.found.cure);
  }
  text += "\nruntimes\n";
  for (const Found &runtime : diagnosis.runtimes) text += rowsOf(runtime);
  for (const Trap &trap : diagnosis.traps)
    text += llvm::formatv("\nwarning: {0} [{1}]\n  cure: {2}\n", trap.problem, trap.id, trap.cure);
  return text;
}

Json toJson(const Diagnosis &diagnosis) {
  Json json = {
      {"devices", Json::array({{{"kind", "processor"}, {"name", valid(diagnosis.processor)}}})},
      {"compilers", Json::array()},
      {"runtimes", Json::array()},
      {"traps", Json::array()}};
  for (const Gpu &gpu : diagnosis.gpus)
    json["devices"].push_back(
        {{"kind", "gpu"}, {"name", valid(gpu.name)}, {"capability", gpu.capability}});
  for (const CompilerHealth &compiler : diagnosis.compilers)
    json["compilers"].push_back(jsonOf(compiler));
  for (const Found &runtime : diagnosis.runtimes) json["runtimes"].push_back(jsonOf(runtime));
  for (const Trap &trap : diagnosis.traps)
    json["traps"].push_back(
        {{"id", trap.id}, {"problem", valid(trap.problem)}, {"cure", valid(trap.cure)}});
  return json;
}

} // namespace pwadvise::validate
