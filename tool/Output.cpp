#include "tool/Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace pwadvise::tool {
namespace {

namespace fs = llvm::sys::fs;

llvm::Expected<Files> inPlace(const std::vector<Rewrite> &rewrites) {
  Files files;
  for (const Rewrite &rewrite : rewrites) {
    if (rewrite.edits.empty()) continue;
    auto current = llvm::MemoryBuffer::getFile(rewrite.file->path);
    if (!current || (*current)->getBuffer() != rewrite.file->text)
      return cannotWrite(rewrite.file->name, "it has changed since it was read");
    files[rewrite.file->path] = rewrite.text();
  }
  return files;
}

llvm::Expected<Files> under(const Options &options, const std::vector<Rewrite> &rewrites) {
  const std::string &output = options.output;
  if (!writesFolder(options)) return Files{{output, rewrites.front().text()}};
  Files files;
  for (const Rewrite &rewrite : rewrites) {
    llvm::SmallString<128> path(output);
    llvm::sys::path::append(path, llvm::sys::path::filename(rewrite.file->name));
    if (!files.emplace(path.str(), rewrite.text()).second)
      return cannotWrite(path.str().str(), "two input files have that name");
  }
  if (std::error_code error = fs::create_directories(output))
    return cannotWrite(output, error.message());
  return files;
}

} // namespace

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
  if (options.printsSource())
    for (const Rewrite &rewrite : rewrites)
      if (llvm::Error error = print(
              options.showsDiff ? emit::unifiedDiff(*rewrite.file, rewrite.edits) : rewrite.text()))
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
