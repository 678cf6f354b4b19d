#pragma once

#include "model/Diagnostic.h"

namespace pwadvise::emit {

/// The text of `within` after `edits`, which lie in it and do not overlap. Insertions at one offset
/// keep their order, and come before a replacement that begins there.
std::string applied(Span within, std::vector<Edit> edits);

/// The edits that do as much as `first` and then `second`, which is in the file that `first` makes.
std::vector<Edit> composed(const SourceFile &file, const std::vector<Edit> &first,
                           const std::vector<Edit> &second);

/// The edits in the order in which their texts appear.
std::vector<Edit> inOrder(std::vector<Edit> edits);

/// The same for edits of several files, with one for those that touch: other tools take these for a
/// conflict, or lose their order.
std::vector<Edit> joined(const std::vector<Edit> &edits);

/// The edits of one file as a unified diff, which `patch -p1` and `git apply` accept.
std::string unifiedDiff(const SourceFile &file, const std::vector<Edit> &edits);

/// The same for a new file, whose lines all end.
std::string creatingDiff(const std::string &name, const std::string &text);

Span wholeOf(const SourceFile &file);

} // namespace pwadvise::emit
