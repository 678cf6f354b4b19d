#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Everything here throws std::system_error.

namespace pwadvise::validate {

using Path = std::filesystem::path;

std::string readFile(const Path &file);

/// Replaces `file`. If it is a symbolic link, the link is replaced and its target left alone.
void writeFile(const Path &file, std::string_view contents);

/// A private folder under TMPDIR, removed with all that is in it.
class ScratchFolder {
public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;

  const Path &path() const { return folder; }

private:
  Path folder;
};

/// Makes a stand-in for `folder` below `root`, and returns it. Every relative path, `../x` too,
/// leads from the stand-in to what it leads to from `folder`, but new files stay in the stand-in.
///
///   mirror("/home/ada/heat", "/tmp/m") makes the folders /tmp/m/home/ada/heat,
///   and fills each with links to the entries of the real one.
Path mirror(const Path &folder, const Path &root);

/// Replaces the links to files in a stand-in by copies, smallest first and up to 64 MiB in all, so
/// that a program which overwrites last week's results overwrites only the copy.
void detachFiles(const Path &standIn);

} // namespace pwadvise::validate
