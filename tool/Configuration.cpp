#include "tool/Configuration.h"

#include "frontend/Files.h"
#include "model/Limits.h"
#include "model/Unicode.h"
#include "tool/Flags.h"
#include "validate/Process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

#include <filesystem>

namespace pwadvise::tool {
namespace {

namespace fs = std::filesystem;
namespace yaml = llvm::yaml;
using llvm::StringRef;
using Words = std::vector<std::string>;

constexpr const char *FileName = ".pwadvise.yaml";

constexpr std::array<StringRef, 4> OwnKeys = {"checks", "exclude", "flags", "database"};
/// These have the names and the values of options.
constexpr std::array<StringRef, 11> OptionKeys = {
    "jobs",  "assume-no-alias", "strict-fp", "doubt-pointers", "cost-model",
    "cost",  "strategy",        "tune",      "rtol",           "atol",
    "ignore"};
/// A file that comes with a project must not be able to run anything.
constexpr std::array<StringRef, 6> CommandKeys = {"build-cmd", "run-cmd",   "launcher",
                                                  "compiler",  "compilers", "env"};

/// YAML has neither Latin-1 nor tabs for indentation, and files that people save have both.
std::string asYaml(StringRef bytes) {
  std::string text;
  for (StringRef line : llvm::split(bytes, '\n')) {
    line.consume_back("\r");
    const StringRef code = line.ltrim(" \t");
    text += std::string(line.size() - code.size(), ' ') + asUtf8(code.rtrim()) + "\n";
  }
  return text;
}

class Reader {
public:
  Reader(Flags &flags, Configuration &configuration) : flags(flags), configuration(configuration) {
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic &error, void *self) {
          static_cast<Reader *>(self)->fail(error.getLineNo(), error.getMessage());
        },
        this);
  }

  llvm::Error read(const std::string &text) {
    yaml::Stream stream(text, sources);
    yaml::Node *root = stream.begin()->getRoot();
    if (auto *mapping = llvm::dyn_cast_or_null<yaml::MappingNode>(root)) {
      for (auto entry = mapping->begin(); problem.empty() && entry != mapping->end(); ++entry)
        readEntry(*entry);
    } else if (root && !llvm::isa<yaml::NullNode>(root)) {
      fail(*root, "expected lines of 'key: value'");
    }
    return problem.empty() ? llvm::Error::success() : failure(problem);
  }

private:
  void fail(int line, const llvm::Twine &message) {
    if (problem.empty()) problem = llvm::formatv("{0}:{1}: {2}", configuration.file, line, message);
  }
  void fail(const yaml::Node &node, const llvm::Twine &message) {
    fail(static_cast<int>(sources.FindLineNumber(node.getSourceRange().Start)), message);
  }

  std::string textOf(yaml::Node *node) {
    llvm::SmallString<64> storage;
    if (auto *scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(node))
      return scalar->getValue(storage).str();
    if (auto *block = llvm::dyn_cast_or_null<yaml::BlockScalarNode>(node))
      return block->getValue().str();
    if (node) fail(*key, "expected text; quote any that begins with '*', '[' or '{'");
    return "";
  }

  /// One text, a list of them, or a mapping as `name=value` for each entry.
  Words valuesOf(yaml::Node *node) {
    Words values;
    if (auto *list = llvm::dyn_cast_or_null<yaml::SequenceNode>(node)) {
      for (yaml::Node &item : *list) values.push_back(textOf(&item));
    } else if (auto *mapping = llvm::dyn_cast_or_null<yaml::MappingNode>(node)) {
      for (yaml::KeyValueNode &entry : *mapping) {
        values.push_back(textOf(entry.getKey()));
        values.back() += "=" + textOf(entry.getValue());
      }
    } else if (node && !llvm::isa<yaml::NullNode>(node)) {
      values.push_back(textOf(node));
    }
    return values;
  }

  void readEntry(yaml::KeyValueNode &entry) {
    if (key = entry.getKey(); !key) return;
    const std::string name = textOf(key);
    if (llvm::is_contained(CommandKeys, name))
      return fail(*key, quote(name) + " would run a program, so it is only taken as an option");
    if (!llvm::is_contained(OwnKeys, name) && !llvm::is_contained(OptionKeys, name))
      return fail(*key, "there is no key " + quote(name) + "; there are " +
                            llvm::join(OwnKeys, ", ") + ", " + llvm::join(OptionKeys, ", "));
    if (!seen.insert(name).second) return fail(*key, quote(name) + " is given twice");
    const bool isList = llvm::isa_and_nonnull<yaml::SequenceNode>(entry.getValue());
    const Words values = valuesOf(entry.getValue());
    if (values.empty() || !problem.empty()) return;
    if (values.size() > 1 &&
        !llvm::is_contained({"checks", "exclude", "flags", "cost", "ignore"}, name))
      return fail(*key, quote(name) + " takes one value");
    if (name == "checks")
      configuration.checks = values;
    else if (name == "exclude")
      configuration.excluded = values;
    else if (name == "database")
      configuration.database = fs::path(configuration.folder) / values.front();
    else if (name != "flags")
      setOption(name, values);
    else if (std::optional<Words> words = isList ? values : validate::splitWords(values.front()))
      configuration.flags = *words;
    else
      fail(*key, "'flags' has a quote that is not closed");
  }

  void setOption(const std::string &name, const Words &values) {
    cl::Option &flag = name == "jobs" ? flags.jobs : *cl::getRegisteredOptions()[name];
    if (flag.getNumOccurrences() > 0) return;
    const bool isSwitch = flag.getValueExpectedFlag() == cl::ValueOptional && &flag != &flags.tune;
    for (std::string value : values) {
      const bool isYes = llvm::is_contained({"true", "yes", "on"}, StringRef(value).lower()),
                 isNo = llvm::is_contained({"false", "no", "off"}, StringRef(value).lower());
      if (isYes || isNo) {
        if (isSwitch) value = isYes ? "true" : "false";
        if (&flag == &flags.costModel) value = isYes ? "on" : "off";
        if (&flag == &flags.tune) value = isYes ? plan::Tunings[0].name : Untuned;
      }
      if ((&flag == &flags.costModel && !isYes && !isNo) || flag.addOccurrence(0, name, value))
        fail(*key, quote(name) + " cannot be " + quote(value));
    }
  }

  Flags &flags;
  Configuration &configuration;
  llvm::SourceMgr sources;
  yaml::Node *key = nullptr; ///< Of the entry that is being read.
  std::set<std::string> seen;
  std::string problem;
};

} // namespace

std::optional<std::string> folderWith(const std::string &name, const std::string &start) {
  std::error_code absent;
  for (fs::path folder = fs::absolute(start, absent).lexically_normal();;
       folder = folder.parent_path()) {
    if (fs::exists(folder / name, absent)) return frontend::realPathOf(folder.native());
    if (!folder.has_relative_path()) return std::nullopt;
  }
}

bool Configuration::excludes(const std::string &path) const {
  const std::string own = fs::path(path).lexically_relative(folder);
  return llvm::any_of(excluded, [&](StringRef glob) {
    glob.consume_front("./");
    return llvm::any_of(std::array{own, "/" + own}, [&](const std::string &name) {
      return report::matchesGlob(glob, name) ||
             report::matchesGlob(glob.rtrim('/').str() + "/*", name);
    });
  });
}

llvm::Expected<Configuration> configure(Flags &flags, const Words &landmarks) {
  Configuration configuration{flags.configuration};
  for (const std::string &start : landmarks)
    if (auto folder = folderWith(FileName, start); folder && configuration.file.empty())
      configuration.file = frontend::nameFromHere((fs::path(*folder) / FileName).native());
  if (configuration.file.empty() || configuration.file == "none") return Configuration();
  configuration.folder =
      frontend::realPathOf((fs::path(".") / configuration.file).parent_path().native());
  llvm::Expected<std::string> text = frontend::readText(configuration.file);
  if (!text) return text.takeError();
  if (text->size() > limits::ConfigurationMiB << 20)
    return failure(llvm::formatv("{0} is larger than the limit of {1} MiB",
                                 quote(configuration.file), limits::ConfigurationMiB));
  if (llvm::Error error = Reader(flags, configuration).read(asYaml(*text))) return error;
  return configuration;
}

} // namespace pwadvise::tool
