#include "tool/Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace pwadvise::tool {
namespace {

namespace fs = llvm::sys::fs;
namespace paths = llvm::sys::path;

llvm::Error add(Files &files, const std::string &path, const Rewrite &rewrite) {
  if (!files.emplace(path, rewrite.text()).second)
    return cannotWrite(path, "two input files have that name");
  if (!rewrite.companion || (fs::exists(path) && !fs::is_regular_file(path)))
    return llvm::Error::success();
  const std::string beside = companionPathOf(rewrite, path);
  if (!files.emplace(beside, rewrite.companion->text).second)
    return cannotWrite(beside,
                       "the kernels of " + quote(rewrite.file->name) + " need that name too");
  return checkReplaceable(beside, rewrite);
}

/// Standard output has room for one file only.
std::string withCompanion(const Rewrite &rewrite) {
  if (!rewrite.companion) return rewrite.text();
  return rewrite.text() + "\n#if 0 /* " + rewrite.companion->name +
         ", which -o or -i would write */\n" + rewrite.companion->text + "#endif\n";
}

llvm::Expected<Files> inPlace(const std::vector<Rewrite> &rewrites) {
  Files files;
  for (const Rewrite &rewrite : rewrites) {
    if (rewrite.edits.empty()) continue;
    auto current = llvm::MemoryBuffer::getFile(rewrite.file->path);
    if (!current || (*current)->getBuffer() != rewrite.file->text)
      return cannotWrite(rewrite.file->name, "it has changed since it was read");
    if (llvm::Error error = add(files, rewrite.file->path, rewrite)) return error;
  }
  return files;
}

llvm::Expected<Files> under(const Options &options, const std::vector<Rewrite> &rewrites) {
  const std::string &output = options.output;
  Files files;
  if (!writesFolder(options)) {
    if (llvm::Error error = add(files, output, rewrites.front())) return error;
    return files;
  }
  for (const Rewrite &rewrite : rewrites) {
    llvm::SmallString<128> path(output);
    paths::append(path, paths::filename(rewrite.file->name));
    if (llvm::Error error = add(files, path.str().str(), rewrite)) return error;
  }
  if (std::error_code error = fs::create_directories(output))
    return cannotWrite(output, error.message());
  return files;
}

} // namespace

std::string Rewrite::diff() const {
  std::string text = emit::unifiedDiff(*file, edits);
  if (!companion) return text;
  const std::string name = companionPathOf(*this, file->name);
  auto old = llvm::MemoryBuffer::getFile(companionPathOf(*this, file->path));
  if (!old) return text + emit::creatingDiff(name, companion->text);
  const SourceFile earlier(name, name, (*old)->getBuffer().str());
  return text + emit::unifiedDiff(earlier, {{emit::wholeOf(earlier), companion->text}});
}

std::string companionPathOf(const Rewrite &rewrite, const std::string &path) {
  const size_t stem = paths::stem(rewrite.file->name).size();
  return path.substr(0, path.size() - paths::extension(path).size()) +
         rewrite.companion.value().name.substr(stem);
}

llvm::Error checkReplaceable(const std::string &path, const Rewrite &rewrite) {
  auto old = llvm::MemoryBuffer::getFile(path);
  const llvm::StringRef opening = llvm::StringRef(rewrite.companion.value().text).split('\n').first;
  if (!old || (*old)->getBuffer().starts_with(opening) || (*old)->getBufferSize() == 0)
    return llvm::Error::success();
  return cannotWrite(path, "the kernels of " + quote(rewrite.file->name) +
                               " belong there, but it holds something else; move it away");
}

frontend::Project edited(frontend::Project project, const std::vector<Rewrite> &rewrites) {
  for (const Rewrite &rewrite : rewrites)
    if (!rewrite.edits.empty()) project.texts[rewrite.file->path] = rewrite.text();
  return project;
}

bool writesFolder(const Options &options) {
  return options.project.inputs.size() > 1 || options.output.ends_with('/') ||
         fs::is_directory(options.output);
}

llvm::Error deliver(std::vector<Rewrite> rewrites, const Options &options, Files files) {
  std::erase_if(rewrites,
                [](const Rewrite &each) { return !each.file->isInput && each.edits.empty(); });
  for (const Rewrite &rewrite : rewrites)
    if (rewrite.companion && options.showsDiff)
      if (llvm::Error error =
              checkReplaceable(companionPathOf(rewrite, rewrite.file->path), rewrite))
        return error;
  if (options.printsSource())
    for (const Rewrite &rewrite : rewrites)
      if (llvm::Error error = print(options.showsDiff ? rewrite.diff() : withCompanion(rewrite)))
        return error;
  if (options.isInPlace || !options.output.empty()) {
    llvm::Expected<Files> own = options.isInPlace ? inPlace(rewrites) : under(options, rewrites);
    if (!own) return own.takeError();
    files.merge(*own);
  }
  return save(files);
}

llvm::Error print(llvm::StringRef text) {
  llvm::outs() << text;
  return flush(llvm::outs(), "standard output");
}

} // namespace pwadvise::tool
