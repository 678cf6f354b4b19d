#include "cuda/Helpers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/raw_ostream.h"

namespace pwadvise::cuda {
namespace {

using llvm::StringRef;

struct File {
  StringRef name, text;
};

/// Each comes after those that it uses.
constexpr File Runtime[] = {
#include "Runtime.inc"
};

constexpr File Emulator[] = {
#include "Emulator.inc"
};

/// A file begins with a line that lists the names which it provides. Its `#include`s come next.
constexpr StringRef Provides = "// Provides: ";

} // namespace

Helpers helpersFor(const std::string &code) {
  std::string users = code;
  std::set<std::string> includes;
  Helpers helpers;
  for (const File &file : llvm::reverse(Runtime)) {
    auto [first, rest] = file.text.split('\n');
    if (llvm::none_of(llvm::split(first.drop_front(Provides.size()), ' '),
                      [&](StringRef name) { return hasWord(users, name.str()); }))
      continue;
    for (rest = rest.ltrim(); rest.starts_with("#include"); rest = rest.split('\n').second.ltrim())
      includes.insert(rest.split('\n').first.str());
    helpers.text.insert(0, "\n" + rest.str());
    for (const std::string &word : wordsIn(rest)) users += " pw::" + word;
  }
  helpers.text =
      llvm::join(llvm::split(helpers.text, "} // namespace pw\n\nnamespace pw {\n\n"), "");
  helpers.includes.assign(includes.begin(), includes.end());
  return helpers;
}

std::string emulated(const std::string &companion, const std::string &name) {
  static const llvm::Regex launch("([A-Za-z0-9_]+) *<<<(.*)>>>"),
      ofCuda("^ *# *include *<(cub/|cuda[/_.]).*");
  std::string text;
  llvm::raw_string_ostream quoted(text);
  quoted << Emulator[0].text << "#line 1 \"";
  quoted.write_escaped(name) << "\"\n";
  for (StringRef line : llvm::split(companion, '\n'))
    text += (line.contains("<<<") ? launch.sub("pw_emulator::launch(\\1, \\2)", line)
                                  : ofCuda.sub("", line)) +
            "\n";
  return text;
}

} // namespace pwadvise::cuda
