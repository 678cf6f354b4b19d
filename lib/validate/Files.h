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

/// `text` with `to` for each `from`, as when one folder is to be named in place of another.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

/// Removes `folder` if it is there, even if a build has made parts of it read-only.
void removeTree(const Path &folder);

/// A private folder, removed with all that is in it.
class ScratchFolder {
public:
  explicit ScratchFolder(const Path &parent = std::filesystem::temp_directory_path());
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;

  const Path &path() const { return folder; }

  /// Whether `path` is named like one.
  static bool isOne(const Path &path);

private:
  Path folder;
};

/// Makes a stand-in for `folder` below `root`, where there may be others already, and returns it.
/// Every relative path, `../x` too,
/// leads from the stand-in to what it leads to from `folder`, but new files stay in the stand-in.
///
///   mirror("/home/ada/heat", "/tmp/m") makes the folders /tmp/m/home/ada/heat,
///   and fills each with links to the entries of the real one.
Path mirror(const Path &folder, const Path &root);

/// Replaces the links to files in a stand-in by copies, so that a program which overwrites last
/// week's results overwrites only the copy. It takes the nearest first, and of those the smallest,
/// up to 64 MiB in all and 2000 entries of subfolders.
void detachFiles(const Path &standIn);

/// Replaces the links on the way from `root` to `file`, so that writing it changes nothing outside.
void detachPath(const Path &root, const Path &file);

} // namespace pwadvise::validate
