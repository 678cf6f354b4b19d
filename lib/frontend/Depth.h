#pragma once

#include <thread>
#include <vector>

namespace clang {
class ASTContext;
class Preprocessor;
class Token;
} // namespace clang

// Both report an error to the compiler if the code is past a limit in model/Limits.h.

namespace pwadvise::frontend {

/// Sees each token on its way to the parser, and ends the input before that runs out of stack, or
/// spends time that grows with the square of an expression's length.
class DepthWatch {
public:
  explicit DepthWatch(clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  void see(clang::Token &token);

private:
  clang::Preprocessor &preprocessor;
  std::thread::id thread = std::this_thread::get_id(); ///< Clang may go on in another for a while.
  const char *stackStart = static_cast<const char *>(__builtin_frame_address(0));
  std::vector<unsigned> operators = {0}; ///< In a row, inside each bracket that is open.
  bool hasEnded = false;
};

void checkDepth(clang::ASTContext &context);

} // namespace pwadvise::frontend
