#include "tool/Help.h"

#include "report/Catalogue.h"
#include "tool/Output.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::tool {
namespace {

using llvm::formatv;
using llvm::StringRef;
using Rows = std::vector<std::pair<std::string, std::string>>;

constexpr std::array Usages = {"pwadvise [options] FILE... [-- compiler flags]",
                               "pwadvise [options] -p BUILD_DIR [FILE...]"};

Rows examples() {
  return {{"pwadvise -p build --summary", "A first look at a project"},
          {"pwadvise heat.c -- -Iinclude", "Each loop's pattern, or its obstacle"},
          {"pwadvise heat.c --emit=omp-target --diff", "The rewrite for a GPU"},
          {"pwadvise heat.c --emit=acc --validate -i", "Apply it, if the answer is the same"},
          {"pwadvise solver.c --check", "Defects in the directives that it has"}};
}

Rows statuses() {
  return {{"0", "Fine, whatever was or was not rewritten"},
          {"1", "Validation failed, or --check found an error"},
          {"2", "Bad usage, input that does not compile, or output that cannot be written"},
          {"3", "Validation could not run, or showed nothing"}};
}

struct Described {
  const cl::Option *flag;
  Rows choices;
  std::string form; ///< `--format=NAME`, `-o PATH`.

  bool takesValue() const { return flag->getValueExpectedFlag() == cl::ValueRequired; }
  std::string words() const { return llvm::join(llvm::make_first_range(choices), " "); }
};

Described describe(const cl::Option &flag, Flags &flags) {
  const std::map<const cl::Option *, const cl::generic_parser_base *> parsers = {
      {&flags.format, &flags.format.getParser()},
      {&flags.colour, &flags.colour.getParser()},
      {&flags.emit, &flags.emit.getParser()},
      {&flags.strategy, &flags.strategy.getParser()},
      {&flags.device, &flags.device.getParser()}};
  Described described{&flag, {}, nameOf(flag)};
  if (auto parser = parsers.find(&flag); parser != parsers.end())
    for (unsigned at = 0; at < parser->second->getNumOptions(); ++at)
      described.choices.emplace_back(parser->second->getOption(at),
                                     parser->second->getDescription(at));
  const std::string value = !flag.ValueStr.empty()      ? flag.ValueStr.str()
                            : described.choices.empty() ? "NUMBER"
                                                        : "NAME";
  if (described.takesValue())
    described.form += (flag.ArgStr.size() == 1 ? " " : "=") + value;
  else if (!flag.ValueStr.empty())
    described.form += "[=" + value + "]";
  return described;
}

/// The options of each category, in the order in which a user comes to need them.
std::vector<std::pair<StringRef, std::vector<Described>>> sectionsOf(Flags &flags) {
  std::vector<const cl::Option *> all;
  for (const auto &[name, flag] : cl::getRegisteredOptions())
    if (flag->getOptionHiddenFlag() == cl::NotHidden) all.push_back(flag);
  llvm::sort(all); // They are all members of `flags`.
  std::vector<std::pair<StringRef, std::vector<Described>>> sections;
  for (const cl::OptionCategory *category :
       {&flags.analysis, &flags.reports, &flags.rewriting, &flags.checking, &flags.validation,
        &flags.projects, &flags.about}) {
    auto &[title, own] = sections.emplace_back(category->getName(), std::vector<Described>());
    for (const cl::Option *flag : all)
      if (llvm::is_contained(flag->Categories, category)) own.push_back(describe(*flag, flags));
  }
  return sections;
}

std::string helpOf(Flags &flags) {
  std::string text = formatv("pwadvise {0}\nUSAGE: {1}\n       {2}\n\nExamples:\n", Overview,
                             Usages[0], Usages[1]);
  for (const auto &[command, meaning] : examples())
    text += formatv("  {0,-42} {1}\n", command, meaning);
  for (const auto &[title, options] : sectionsOf(flags)) {
    text += formatv("\n{0}:\n", title);
    for (const Described &each : options) {
      text += formatv("  {0,-24} {1}\n", each.form, each.flag->HelpStr);
      for (const auto &[name, meaning] : each.choices)
        text += formatv("      {0,-22} {1}\n", name, meaning);
    }
  }
  text += "\nExit status:\n";
  for (const auto &[status, meaning] : statuses()) text += formatv("  {0}  {1}\n", status, meaning);
  return text;
}

std::string manualOf(Flags &flags) {
  auto roff = [](StringRef text) { return llvm::join(llvm::split(text.rtrim(), '-'), "\\-"); };
  auto item = [&](StringRef name, StringRef meaning) -> std::string {
    return formatv(".TP\n\\fB{0}\\fR\n\\&{1}\n", roff(name), roff(meaning));
  };
  std::string text = formatv(".TH PWADVISE 1 \"\" \"pwadvise {0}\"\n.SH NAME\npwadvise \\- {1}\n"
                             ".SH SYNOPSIS\n.nf\n{2}\n{3}\n.fi\n",
                             version(), roff(Overview), roff(Usages[0]), roff(Usages[1]));
  text +=
      ".SH DESCRIPTION\npwadvise reports the pattern of each loop, or what keeps it sequential. It "
      "writes OpenMP, OpenACC or CUDA that is proved right or guarded at run time, and can "
      "build and run both versions to compare them.\n.SH OPTIONS\n";
  for (const auto &[title, options] : sectionsOf(flags)) {
    text += formatv(".SS {0}\n", title);
    for (const Described &each : options) {
      text += item(each.form, each.flag->HelpStr);
      for (const auto &[name, meaning] : each.choices)
        text += ".RS\n" + item(name, meaning) + ".RE\n";
    }
  }
  text += ".SH EXIT STATUS\n";
  for (const auto &[status, meaning] : statuses()) text += item(status, meaning);
  text += ".SH FILES\n" +
          item(".pwadvise.yaml", "Settings, in the folder of the first source or one above it") +
          item("compile_commands.json", "A project's sources and flags, for -p") + ".SH EXAMPLES\n";
  for (const auto &[command, meaning] : examples()) text += item(command, meaning);
  return text +
         ".SH SEE ALSO\nThe whole manual is in share/doc/pwadvise, under the folder in which "
         "pwadvise is installed.\n";
}

std::string bashCompletionOf(Flags &flags) {
  std::string names, cases;
  for (const auto &[title, options] : sectionsOf(flags))
    for (const Described &each : options) {
      const std::string name = nameOf(*each.flag);
      names += " " + name + (each.takesValue() && name.size() > 2 ? "=" : "");
      if (!each.choices.empty()) cases += formatv("    {0}) words='{1}' ;;\n", name, each.words());
    }
  return R"sh(_pwadvise() {
  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words=
  # Bash makes a word of the '=' in --emit=omp.
  [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word == = ]] && word=
  case $before in
)sh" + cases +
         R"sh(    --cost-model) words='on off' ;;
    --explain | --checks) words=$("$1" --list-checks | cut -d ' ' -f 1) ;;
    *) [[ $word == -* ]] && words=')sh" +
         names + R"sh(' ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  if [[ ${COMPREPLY[0]} == *= ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}
complete -o default -F _pwadvise pwadvise
)sh";
}

std::string zshCompletionOf(Flags &flags) {
  std::string text = "#compdef pwadvise\n_arguments -S";
  for (const auto &[title, options] : sectionsOf(flags))
    for (const Described &each : options) {
      const std::string name = nameOf(*each.flag);
      const std::string values = name == "--explain"
                                     ? "($(pwadvise --list-checks | cut -d \\\" \\\" -f 1))"
                                 : each.choices.empty() ? "_files"
                                                        : "(" + each.words() + ")";
      text += formatv(" \\\n  \"*{0}{1}[{2}]{3}\"", name,
                      each.takesValue() && name.size() > 2 ? "=" : "", each.flag->HelpStr,
                      each.takesValue() ? ":value:" + values : "");
    }
  return text + " \\\n  '*:source:_files'\n";
}

llvm::Expected<std::string> explanationOf(const std::string &id) {
  if (const report::Entry *entry = report::entryFor(id)) return id + ": " + entry->help;
  auto distance = [&](const report::Entry &each) { return StringRef(each.id).edit_distance(id); };
  const report::Entry &nearest = *std::ranges::min_element(report::catalogue(), {}, distance);
  return failure("there is no id " + quote(id) +
                 (distance(nearest) <= 3 ? "; did you mean " + quote(nearest.id) + "?"
                                         : "; see --list-checks"));
}

llvm::Expected<std::string> textFor(Flags &flags) {
  if (flags.help) return helpOf(flags);
  if (flags.version)
    return formatv("pwadvise {0}\nbuilt on Clang {1}\n", version(), frontend::clangVersion()).str();
  if (flags.explain.getNumOccurrences() > 0) return explanationOf(flags.explain);
  if (flags.listsChecks) {
    std::string text;
    for (const report::Entry &entry : report::catalogue())
      text +=
          formatv("{0,-24} {1}\n", entry.id, StringRef(entry.meaning).split(". ").first.rtrim('.'));
    return text;
  }
  if (flags.generate == "man") return manualOf(flags);
  if (flags.generate == "bash") return bashCompletionOf(flags);
  if (flags.generate == "zsh") return zshCompletionOf(flags);
  return failure("--generate takes man, bash or zsh");
}

} // namespace

bool asksForHelp(const Flags &flags) {
  return flags.help || flags.version || flags.listsChecks ||
         flags.explain.getNumOccurrences() > 0 || flags.generate.getNumOccurrences() > 0;
}

llvm::Error printHelp(Flags &flags) {
  llvm::Expected<std::string> text = textFor(flags);
  return text ? print(*text) : text.takeError();
}

const char *version() { return PWADVISE_VERSION; }

} // namespace pwadvise::tool
