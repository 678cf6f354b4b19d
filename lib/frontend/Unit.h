#pragma once

#include "frontend/Frontend.h"
#include "frontend/Lowering.h"
#include "frontend/PreprocessorLog.h"

#include "clang/Frontend/CompilerInstance.h"

namespace pwadvise::frontend {

/// What Clang has made of one input. To lower it again takes a hundredth of the time of a parse.
class Unit {
public:
  /// Shares in all that the syntax tree refers to, so that the tree outlives `compiler`.
  Unit(clang::CompilerInstance &compiler, PreprocessorLog log);

  /// Whether each of `inputs` that went into it, by `#include` or not, still has the same text.
  bool isCurrent(const std::vector<Input> &inputs) const;

  /// Does to `program` what compiling `input` would.
  void addTo(Program &program, Linkage &linkage, const Input &input) const;

  /// Roughly the memory that it holds on to.
  size_t bytes() const;

private:
  // Each of these may refer to those before it.
  std::shared_ptr<clang::CompilerInvocation> invocation;
  llvm::IntrusiveRefCntPtr<clang::DiagnosticsEngine> diagnostics;
  llvm::IntrusiveRefCntPtr<clang::TargetInfo> target, auxiliaryTarget;
  llvm::IntrusiveRefCntPtr<clang::FileManager> files;
  llvm::IntrusiveRefCntPtr<clang::SourceManager> sources;
  std::shared_ptr<clang::Preprocessor> preprocessor;
  llvm::IntrusiveRefCntPtr<clang::ASTContext> context;
  PreprocessorLog log;
};

/// Adds the unit's main file to the program, as that of `input`.
void addMainFile(Locations &locations, const Input &input);

} // namespace pwadvise::frontend
