#include "frontend/Database.h"

#include "frontend/Files.h"
#include "model/Diagnostic.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

#include <filesystem>

namespace pwadvise::frontend {
namespace {

namespace json = llvm::json;
using llvm::StringRef;
using std::filesystem::path;

/// A database is lists of objects of lists. The reader of JSON recurses without a limit.
constexpr int MostDepth = 100;

struct RawEntry {
  std::string directory, file;
  std::vector<std::string> words;
};

std::string utf8OfLatin1(StringRef bytes) {
  std::string text;
  for (unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xC0 | byte >> 6);
    text += static_cast<char>(byte < 0x80 ? byte : byte & 0xBF);
  }
  return text;
}

std::string latin1Of(StringRef text) {
  std::string bytes;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool isPair = (text[at] & 0xFE) == 0xC2 && at + 1 < text.size();
    bytes += isPair ? static_cast<char>(text[at] << 6 | (text[at + 1] & 0x3F)) : text[at];
    at += isPair;
  }
  return bytes;
}

bool isTooDeep(StringRef text) {
  int depth = 0;
  bool isQuoted = false;
  for (size_t at = 0; at < text.size() && depth <= MostDepth; ++at) {
    const char c = text[at];
    at += c == '\\';
    isQuoted ^= c == '"';
    if (!isQuoted) depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  }
  return depth > MostDepth;
}

llvm::Expected<RawEntry> entryOf(const json::Value &value) {
  const json::Object *object = value.getAsObject();
  if (!object) return llvm::createStringError("an entry is not an object");
  auto missing = [](const char *key) {
    return llvm::createStringError("Missing key: \"" + llvm::Twine(key) + "\"");
  };
  std::optional<StringRef> directory = object->getString("directory"),
                           file = object->getString("file");
  if (!directory || !file) return missing(file ? "directory" : "file");
  RawEntry entry{directory->str(), file->str()};
  if (const json::Array *arguments = object->getArray("arguments")) {
    for (const json::Value &word : *arguments) {
      if (!word.getAsString()) return llvm::createStringError("an argument is not a string");
      entry.words.push_back(word.getAsString()->str());
    }
    return entry;
  }
  std::optional<StringRef> command = object->getString("command");
  if (!command) return missing("command\" or \"arguments");
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(*command, saver, words);
  entry.words.assign(words.begin(), words.end());
  return entry;
}

std::string pathOf(const RawEntry &entry, const path &folder) {
  return realPathOf((folder / entry.directory / entry.file).native());
}

/// Bytes that are not UTF-8 are those of names on the disk, or else an editor's Latin-1.
RawEntry asOnDisk(const RawEntry &entry, const path &folder) {
  RawEntry bytes{latin1Of(entry.directory), latin1Of(entry.file)};
  std::ranges::transform(entry.words, std::back_inserter(bytes.words), latin1Of);
  return llvm::sys::fs::exists(pathOf(bytes, folder)) ? bytes : entry;
}

size_t sharedLength(StringRef a, StringRef b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

} // namespace

llvm::Expected<Database> Database::read(const std::string &location) {
  Database database;
  database.file = llvm::sys::fs::is_directory(location) || !llvm::sys::fs::exists(location)
                      ? (path(location) / "compile_commands.json").string()
                      : location;
  auto unreadable = [&](const std::string &cause) {
    return llvm::createStringError("cannot read " + quote(database.file) + ": " + cause);
  };
  llvm::Expected<std::string> text = readText(database.file);
  if (!text) return text.takeError();
  if (isTooDeep(*text)) return unreadable("it is nested too deeply");
  const bool isUtf8 = json::isUTF8(*text);
  llvm::Expected<json::Value> whole = json::parse(isUtf8 ? *text : utf8OfLatin1(*text));
  if (!whole) return unreadable(toString(whole.takeError()));
  if (!whole->getAsArray()) return unreadable("it is not a list of commands");

  const path folder = path(realPathOf(database.file)).parent_path();
  for (const json::Value &value : *whole->getAsArray()) {
    llvm::Expected<RawEntry> entry = entryOf(value);
    if (!entry) return unreadable(toString(entry.takeError()));
    if (!isUtf8) *entry = asOnDisk(*entry, folder);
    const std::string source = pathOf(*entry, folder);
    // CMake lists the stubs from which it precompiles headers.
    if (llvm::sys::path::filename(source).starts_with("cmake_pch.")) continue;
    std::vector<Entry> &entries = database.byPath[source];
    if (entries.empty()) database.order.push_back(source);
    entries.push_back({realPathOf((folder / entry->directory).native()), std::move(entry->words)});
  }
  return database;
}

Input Database::inputOf(const std::string &name, const std::vector<Entry> &entries) {
  Input input{.name = name, .directory = entries.front().directory};
  for (const Entry &entry : entries) {
    llvm::Expected<Flags> flags = reader.flagsOf(entry.words, entry.directory, name);
    if (!flags)
      input.problem = "in the command for " + quote(name) + ": " + toString(flags.takeError());
    else if (&entry == &entries.front())
      input.flags = *flags;
    else if (*flags != input.flags && !llvm::is_contained(input.otherFlags, *flags))
      input.otherFlags.push_back(*flags);
  }
  return input;
}

std::optional<Input> Database::inputFor(const std::string &name) {
  auto found = byPath.find(realPathOf(name));
  return found == byPath.end() ? std::nullopt : std::optional(inputOf(name, found->second));
}

std::multimap<std::string, std::string> Database::forcedIncludes() const {
  std::multimap<std::string, std::string> all;
  for (const auto &[source, entries] : byPath)
    for (const Entry &entry : entries)
      for (auto [option, value] :
           llvm::zip(entry.words, llvm::drop_begin(entry.words, !entry.words.empty())))
        if (option == "-include") {
          const path whole = path(entry.directory) / value;
          all.emplace(source, llvm::sys::fs::exists(whole.native()) ? whole.native() : value);
        }
  return all;
}

Input Database::guessFor(const std::string &name) {
  const std::string own = realPathOf(name);
  auto likeness = [&](const std::string &other) {
    const bool suits = isHeaderName(own) || own.ends_with(".c") == other.ends_with(".c");
    return std::tuple(isSourceName(other), suits, sharedLength(own, other));
  };
  auto nearest = std::ranges::max_element(order, {}, likeness);
  if (nearest == order.end()) return {name};
  return inputOf(name, {byPath.at(*nearest).front()});
}

} // namespace pwadvise::frontend
