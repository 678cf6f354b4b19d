#include "report/Catalogue.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace pwadvise::report {
namespace {

using llvm::StringRef;

struct Page {
  std::string_view name; ///< From docs/, without `.md`.
  std::string_view text;
};

constexpr Page Pages[] = {
#include "Pages.inc"
};

StringRef pageNamed(const std::string &name) {
  const Page *page = std::ranges::find(Pages, name, &Page::name);
  return page == std::end(Pages) ? "" : page->text;
}

std::string withoutLinks(StringRef markdown) {
  static const llvm::Regex link(R"(\[([^][]+)\]\([a-z./-]*(\.md)?(#[a-z-]+)?\))");
  std::string text;
  llvm::SmallVector<StringRef> parts;
  markdown.split(parts, "```");
  for (auto [at, part] : llvm::enumerate(parts)) {
    std::string own = part.str();
    while (at % 2 == 0 && link.match(own)) own = link.sub("\\1", own);
    text += (at == 0 ? "" : "```") + own;
  }
  return text;
}

std::vector<std::string> cellsOf(StringRef row) {
  std::vector<std::string> cells;
  for (StringRef cell : llvm::split(row.drop_front().drop_back(), " | "))
    cells.push_back(withoutLinks(llvm::join(llvm::split(cell.trim(" |"), "\\|"), "|")));
  return cells;
}

Entry entryOf(const std::vector<std::string> &titles, const std::vector<std::string> &cells) {
  Entry entry{StringRef(cells.front()).trim('`').str()};
  std::string details;
  for (auto [title, cell] : llvm::zip(titles, cells))
    if (title == "meaning" || title == "finds")
      entry.meaning = cell + ".";
    else if (title == "example" && !cell.empty())
      details += "\nFor example: " + cell + "\n";
    else if (title == "what helps" && !cell.empty())
      details += "\nWhat helps: " + cell + ".\n";
  entry.help = entry.meaning + "\n" + details;
  auto bodyOf = [](StringRef page) { return withoutLinks(page.split('\n').second); };
  if (StringRef page = pageNamed("defects/" + entry.id); !page.empty())
    entry.help = StringRef(bodyOf(page)).ltrim().str();
  entry.help += bodyOf(pageNamed("patterns/" + entry.id));
  return entry;
}

/// The rows of the tables whose first column is "id".
std::vector<Entry> readCatalogue() {
  std::vector<Entry> entries;
  std::vector<std::string> titles;
  for (const char *name : {"diagnostics", "directives"})
    for (StringRef line : llvm::split(pageNamed(name), '\n')) {
      if (!line.starts_with("| "))
        titles.clear();
      else if (line.starts_with("| id |"))
        titles = cellsOf(line);
      else if (!titles.empty() && !line.starts_with("| ---"))
        entries.push_back(entryOf(titles, cellsOf(line)));
    }
  return entries;
}

} // namespace

const std::vector<Entry> &catalogue() {
  static const std::vector<Entry> entries = readCatalogue();
  return entries;
}

const Entry *entryFor(StringRef id) {
  auto found = std::ranges::find(catalogue(), id, &Entry::id);
  return found == catalogue().end() ? nullptr : &*found;
}

} // namespace pwadvise::report
