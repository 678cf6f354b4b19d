// The statements of a `__global__` function, and the grid that they expect.

#pragma once

#include "cuda/Statements.h"
#include "emit/Printer.h"

namespace pwadvise::cuda {

inline constexpr std::string_view Axes = "xyz";

/// For a counter whose only uses may have given way to shared memory.
inline constexpr const char *MaybeUnused = "[[maybe_unused]] ";

struct Body {
  std::string text;
  std::string grid;   ///< An expression of type `pw::Grid`.
  std::string suffix; ///< For the kernel's name, if it is a scan's first pass.
};

/// One for each kernel that is launched, in order.
std::vector<Body> bodiesOf(const plan::Kernel &kernel, const Types &types,
                           const emit::Layout &layout);

/// Whether its grid is cut down to what a GPU runs at once, since each block has work at its end.
bool hasFewBlocks(const plan::Kernel &kernel);

/// The threads of a block.
int64_t threadsOf(const plan::Kernel &kernel);

/// Those lines of the kernel's scaffold that run on the host, around the launch.
llvm::ArrayRef<plan::Scaffold::Line> hostLinesOf(const plan::Kernel &kernel);

/// The name of the parameter behind a name that the kernel declares itself.
inline std::string givenNameOf(const std::string &name) { return "pw_" + name; }

/// What the writers of all forms of body have in common.
class BodyWriter {
public:
  BodyWriter(const plan::Kernel &kernel, const Types &types, const emit::Layout &layout);

  /// A name that hides nothing.
  std::string name(const std::string &stem) const;
  std::string name(const Variable &variable, const char *role) const {
    return name(variable.identifier() + role);
  }
  /// `for (int i : turns) {`.
  void open(const std::string &declaration, const std::string &turns);
  void close(size_t loops);
  /// Declares the counter with its value in a turn, if its loop's body may mention it.
  void set(const plan::Header &header, const std::string &turn, const char *attribute = "");
  /// Declares the counters of several loops from the number of a point in their box.
  void setAll(llvm::ArrayRef<plan::Header> headers, const std::string &point,
              const std::string &firstOffset = "");
  /// The body of the innermost of `loops`, with what the plan adds on either side.
  void printBody(llvm::ArrayRef<const Stmt *> loops);
  std::vector<const Stmt *> band() const;
  /// Whether a thread may take several points. That costs registers, and so speed.
  bool strides(size_t dimensions) const;
  /// The helper that shares a loop among the threads, or the groups, along an axis of the grid.
  std::string sharerOf(size_t axis, size_t dimensions) const;
  /// One that has a thread, or a group, for each point. `sizes` begin with x.
  std::string gridOfPoints(emit::Lines sizes) const;

  const plan::Kernel &kernel;
  const Types &types;
  const emit::Layout &layout;
  const emit::Declarer declare;
  const emit::ShapeText shape;
  Statements statements;
  const std::string threads;
  emit::Printer out;
};

// Each prints one form of body, and returns its grid.
std::string printGrid(BodyWriter &writer, const plan::Grid &grid);
std::string printScaffold(BodyWriter &writer, const plan::Scaffold &scaffold);
std::string printStaging(BodyWriter &writer, const plan::Staging &staging);
std::string printParts(BodyWriter &writer, const plan::Parts &parts);
std::string printProduct(BodyWriter &writer, const plan::Product &product);

} // namespace pwadvise::cuda
