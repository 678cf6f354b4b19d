#include "validate/Outcome.h"

#include "validate/Standings.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <nlohmann/json.hpp>

using llvm::StringRef;
using Json = nlohmann::ordered_json;

namespace pwadvise::validate {
namespace {

constexpr std::size_t mostOmissionsInText = 5;
constexpr std::size_t mostOmissionsInJson = 100;
constexpr std::size_t mostLogLines = 30;
constexpr std::size_t longestLine = 300;

/// Programs may print any bytes; a terminal and JSON take only some.
std::string printable(StringRef text) {
  std::string result = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  for (char &c : result)
    if (llvm::isASCII(c) && !llvm::isPrint(c) && c != '\n' && c != '\t') c = '?';
  return result;
}

std::string excerpt(StringRef line) {
  return printable(line.take_front(longestLine)) + (line.size() > longestLine ? "..." : "");
}

std::string excerptOfLog(StringRef log) {
  std::string kept;
  for (std::size_t count = 0; !log.empty(); count++) {
    if (count == mostLogLines) return kept + "...\n";
    const auto [line, rest] = log.split('\n');
    kept += excerpt(line) + "\n";
    log = rest;
  }
  return kept;
}

std::string counted(std::uint64_t count, const char *one, const char *many) {
  return llvm::formatv("{0} {1}", count, count == 1 ? one : many);
}

const char *nameOf(Stream stream) {
  return stream == Stream::File ? "file" : stream == Stream::Output ? "stdout" : "stderr";
}

std::string positionOf(const auto &entry) {
  const std::string stream = printable(describe(entry.stream, entry.file));
  return entry.line == 0 ? stream : llvm::formatv("{0}, line {1}", stream, entry.line).str();
}

const char *nameOf(Omission::Cause cause) {
  switch (cause) {
  case Omission::Cause::Clock: return "clock";
  case Omission::Cause::Varies: return "varies";
  case Omission::Cause::Pattern: return "pattern";
  }
  return "";
}

const char *describe(Omission::Cause cause) {
  switch (cause) {
  case Omission::Cause::Clock: return "follows the clock";
  case Omission::Cause::Varies: return "differs between runs of the original";
  case Omission::Cause::Pattern: return "matches --ignore";
  }
  return "";
}

std::string describe(const Execution &execution) {
  const std::string name = printable(execution.deviceName);
  const std::string launches = counted(execution.launches, "kernel launch", "kernel launches");
  switch (execution.place) {
  case Place::Gpu: return llvm::formatv("GPU ({0}), {1}", name, launches);
  case Place::HostDevice:
    return llvm::formatv("host device with its own memory ({0}), {1}", name, launches);
  case Place::HostFallback:
    return llvm::formatv("host, in place of a GPU ({0}), {1}", name, launches);
  case Place::HostThreads:
    return llvm::formatv("{0} host threads ({1}), {2}", execution.threads, name,
                         counted(execution.launches, "parallel region", "parallel regions"));
  }
  return {};
}

std::string describe(const Tolerance &tolerance) {
  std::string text = llvm::formatv("relative {0}", llvm::format("%g", tolerance.relative));
  if (tolerance.absolute > 0)
    text += llvm::formatv(", absolute {0}", llvm::format("%g", tolerance.absolute));
  if (tolerance.lastDigit) text += ", or 1 in the last of 6 or more digits";
  return text;
}

double speedUp(const Times &times) { return times.originalSeconds / times.rewrittenSeconds; }

std::string row(StringRef label, const std::string &text) {
  return llvm::formatv("  {0,-11}{1}\n", label, text);
}

std::string rowsOf(const Times &times) {
  return row("original", llvm::formatv("{0:F3} s", times.originalSeconds)) +
         row("rewritten", llvm::formatv("{0:F3} s", times.rewrittenSeconds)) +
         row("speed-up", llvm::formatv("{0:F2}x", speedUp(times)));
}

std::string rowsOf(const Difference &difference) {
  std::string text =
      row("difference", positionOf(difference) + ": " + printable(difference.reason));
  if (difference.original) text += row("", "- " + excerpt(*difference.original));
  if (difference.rewritten) text += row("", "+ " + excerpt(*difference.rewritten));
  return text;
}

std::string rowsOf(const Comparison &comparison) {
  std::string text;
  if (comparison.difference)
    text = rowsOf(*comparison.difference);
  else
    text = row("compared", llvm::formatv("exit status, {0}, {1}; largest relative difference {2}",
                                         counted(comparison.lines, "line", "lines"),
                                         counted(comparison.numbers, "number", "numbers"),
                                         llvm::format("%.2g", comparison.largestDifference)));
  if (!comparison.files.empty())
    text += row("files", printable(llvm::join(comparison.files, ", ")));
  text += row("tolerance", describe(comparison.tolerance));

  const llvm::ArrayRef omissions = comparison.omissions;
  for (const Omission &omission : omissions.take_front(mostOmissionsInText))
    text += row("ignored", llvm::formatv("{0}, {1}: {2}", positionOf(omission),
                                         describe(omission.cause), excerpt(omission.text)));
  if (omissions.size() > mostOmissionsInText)
    text +=
        row("ignored", counted(omissions.size() - mostOmissionsInText, "more line", "more lines"));
  return text;
}

Json jsonOf(const Execution &execution) {
  Json json = {{"kind", nameOf(execution.place)},
               {"name", printable(execution.deviceName)},
               {"launches", execution.launches}};
  if (execution.place == Place::HostThreads) json["threads"] = execution.threads;
  return json;
}

Json jsonOf(const Times &times) {
  return {{"original", times.originalSeconds},
          {"rewritten", times.rewrittenSeconds},
          {"speedup", speedUp(times)}};
}

Json jsonOf(const Timing &timing) {
  const auto seconds = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  Json kernels = Json::array();
  for (const KernelTime &kernel : timing.byKernel)
    kernels.push_back({{"name", printable(kernel.name)},
                       {"launches", kernel.launches},
                       {"seconds", kernel.seconds}});
  return {{"whole", timing.whole},
          {"own", seconds(timing.own)},
          {"kernels", seconds(timing.kernels)},
          {"copies", seconds(timing.copies)},
          {"byKernel", kernels}};
}

Json jsonOf(const Standing &standing) {
  return {{"name", printable(standing.name)},
          {"verdict", nameOf(standing.verdict)},
          {"summary", printable(standing.summary)},
          {"device", standing.execution ? jsonOf(*standing.execution) : Json()},
          {"times", standing.timing ? jsonOf(*standing.timing) : Json()}};
}

Json jsonOf(const Difference &difference) {
  const auto line = [](const std::optional<std::string> &text) {
    return text ? Json(excerpt(*text)) : Json();
  };
  return {{"stream", nameOf(difference.stream)},
          {"line", difference.line},
          {"original", line(difference.original)},
          {"rewritten", line(difference.rewritten)},
          {"reason", printable(difference.reason)},
          {"file", difference.file.empty() ? Json() : Json(printable(difference.file))}};
}

Json jsonOf(const Comparison &comparison) {
  Json ignored = Json::array();
  for (const Omission &omission :
       llvm::ArrayRef(comparison.omissions).take_front(mostOmissionsInJson))
    ignored.push_back({{"stream", nameOf(omission.stream)},
                       {"line", omission.line},
                       {"cause", nameOf(omission.cause)},
                       {"text", excerpt(omission.text)},
                       {"file", omission.file.empty() ? Json() : Json(printable(omission.file))}});
  return {{"rtol", comparison.tolerance.relative},
          {"atol", comparison.tolerance.absolute},
          {"lastDigit", comparison.tolerance.lastDigit},
          {"lines", comparison.lines},
          {"numbers", comparison.numbers},
          {"largestDifference", comparison.largestDifference},
          {"difference", comparison.difference ? jsonOf(*comparison.difference) : Json()},
          {"ignoredLines", comparison.omissions.size()},
          {"ignored", ignored},
          {"files", llvm::map_to_vector(comparison.files, printable)}};
}

} // namespace

const char *nameOf(Verdict verdict) {
  switch (verdict) {
  case Verdict::Passed: return "passed";
  case Verdict::Failed: return "failed";
  case Verdict::Inconclusive: return "inconclusive";
  case Verdict::NotRun: return "not-run";
  case Verdict::Bundled: return "bundled";
  }
  return "";
}

const char *nameOf(Place place) {
  switch (place) {
  case Place::Gpu: return "gpu";
  case Place::HostDevice: return "host-device";
  case Place::HostFallback: return "host-fallback";
  case Place::HostThreads: return "host-threads";
  }
  return "";
}

std::string describe(Stream stream, const std::string &file) {
  if (stream == Stream::File) return "'" + file + "'";
  return stream == Stream::Output ? "standard output" : "standard error";
}

int exitStatus(const Outcome &outcome) {
  switch (outcome.verdict) {
  case Verdict::Passed:
  case Verdict::Bundled: return 0;
  case Verdict::Failed: return 1;
  case Verdict::Inconclusive:
  case Verdict::NotRun: return 3;
  }
  return 3;
}

std::string toText(const Outcome &outcome) {
  std::string text =
      llvm::formatv("validation {0}: {1}\n",
                    outcome.verdict == Verdict::NotRun ? "not run" : nameOf(outcome.verdict),
                    printable(outcome.summary));
  if (outcome.execution) text += row("ran on", describe(*outcome.execution));
  if (outcome.times) text += rowsOf(*outcome.times);
  if (outcome.comparison) text += rowsOf(*outcome.comparison);
  for (const auto &[label, line] : rowsOf(outcome.depth)) text += row(label, printable(line));
  for (const std::string &note : outcome.notes) text += row("note", printable(note));
  const std::string log = excerptOfLog(outcome.log);
  if (!log.empty())
    for (StringRef line : llvm::split(StringRef(log).drop_back(), '\n'))
      text += "  | " + line.str() + "\n";
  if (!outcome.standings.empty()) text += "\n" + printable(tableOf(outcome.standings));
  if (!outcome.fastest.empty()) text += "\nfastest: " + printable(outcome.fastest) + "\n";
  return text;
}

Json toJson(const Outcome &outcome) {
  Json notes = Json::array();
  for (const std::string &note : outcome.notes) notes.push_back(printable(note));
  Json json = {{"verdict", nameOf(outcome.verdict)},
               {"summary", printable(outcome.summary)},
               {"device", outcome.execution ? jsonOf(*outcome.execution) : Json()},
               {"times", outcome.times ? jsonOf(*outcome.times) : Json()},
               {"comparison", outcome.comparison ? jsonOf(*outcome.comparison) : Json()},
               {"notes", notes},
               {"log", excerptOfLog(outcome.log)}};
  addJson(json, outcome.depth);
  for (const Standing &standing : outcome.standings) json["standings"].push_back(jsonOf(standing));
  if (!outcome.fastest.empty()) json["fastest"] = printable(outcome.fastest);
  return json;
}

} // namespace pwadvise::validate
