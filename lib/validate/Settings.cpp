#include "validate/Settings.h"

#include "validate/Process.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include <cmath>
#include <cstring>

#include <unistd.h>

namespace pwadvise::validate {
namespace {

std::optional<std::string> checkSurroundings(const Settings &settings) {
  const auto launcher = splitWords(settings.launcher);
  if (!launcher) return "--launcher has a quote that is not closed";
  if (launcher->empty() && !settings.launcher.empty()) return "--launcher needs a command";
  for (const std::string &setting : settings.environment)
    if (setting.starts_with('=') || setting.find('=') == std::string::npos)
      return "--env takes NAME=VALUE, not '" + setting + "'";
  for (const std::string &name : settings.comparedFiles)
    if (Path(name).is_absolute() || !Path(name).has_filename())
      return "--compare takes a file's path from where the program runs, not '" + name + "'";
  std::error_code error;
  if (!settings.scratch.empty() && !is_directory(Path(settings.scratch), error))
    return "--scratch=" + settings.scratch + " is not a folder";
  if (settings.input.empty()) return std::nullopt;
  if (access(settings.input.c_str(), R_OK) != 0)
    return "cannot read --stdin=" + settings.input + ": " + std::strerror(errno);
  if (!is_regular_file(Path(settings.input), error))
    return "--stdin=" + settings.input + " is not a plain file, which every run could read anew";
  return std::nullopt;
}

} // namespace

Tolerance Settings::tolerance() const {
  const Tolerance usual;
  return {.relative = relativeTolerance.value_or(usual.relative),
          .absolute = absoluteTolerance.value_or(usual.absolute),
          .lastDigit = !relativeTolerance};
}

std::optional<std::string> checkSettings(const Settings &settings) {
  const auto isAmount = [](double value) { return std::isfinite(value) && value >= 0; };
  if (!isAmount(settings.tolerance().relative)) return "--rtol must be a number, zero or more";
  if (!isAmount(settings.tolerance().absolute)) return "--atol must be a number, zero or more";
  if (!isAmount(settings.timeLimit()) || settings.timeLimit() == 0)
    return "--timeout must be a positive number of seconds";
  if (!splitWords(settings.runArguments)) return "--run-args has a quote that is not closed";
  for (const std::string &pattern : settings.ignored) {
    if (std::string error; !llvm::Regex(pattern).isValid(error))
      return llvm::formatv("--ignore='{0}' is not a regular expression: {1}", pattern, error);
  }
  if (settings.runs < 1 || settings.runs > 1000) return "--runs must be from 1 to 1000";
  if (settings.executions < 1) return "--executions must be 1 or more";
  for (const std::string &name : settings.skipped)
    if (!llvm::is_contained(checkNames, name))
      return llvm::formatv("--skip takes {0}, not '{1}'", llvm::join(checkNames, ", "), name);
  if (const llvm::Regex timer(settings.timer);
      !settings.timer.empty() && (!timer.isValid() || timer.getNumMatches() == 0))
    return "--timer must be a regular expression with the seconds in parentheses";
  return checkSurroundings(settings);
}

} // namespace pwadvise::validate
