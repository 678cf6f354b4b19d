#pragma once

#include "emit/Backend.h"
#include "emit/Shape.h"

namespace pwadvise::emit {

/// Writes one kernel:
///
///   {                                       only if there is more than one statement
///     _Static_assert(...);
///     for (...) PW_COVER(...);
///     if (guard) {
///       #pragma ...
///       for (...) ...
///     } else {
///       /* pwadvise: sequential fallback */
///       for (...) ...
///     }
///   }
class KernelWriter {
public:
  explicit KernelWriter(const plan::Kernel &kernel);

  std::vector<Edit> edits() const;
  const Directives &model() const { return directives; }

private:
  /// `lines`, each ended, and followed by the indentation for one more.
  std::string ended(const Lines &lines, unsigned levels) const;
  std::string begun(const Lines &lines, unsigned levels) const;
  Lines preamble() const;
  std::string guarded(unsigned levels) const;
  std::string parallel(unsigned levels) const;
  Lines before(unsigned levels) const;
  Lines after() const;
  Directive firstPass() const;
  std::vector<Edit> innerEdits() const;
  std::vector<Edit> levelEdits() const;
  std::vector<Edit> statementEdits() const;
  std::pair<std::vector<Edit>, std::vector<Edit>> bodyEdits(const std::vector<Edit> &inside) const;

  const plan::Kernel &kernel;
  const Stmt &loop;
  const SourceFile &file;
  Layout layout;
  ShapeText shape;
  Carriers carriers;
  Directives directives;
};

} // namespace pwadvise::emit
