#include "frontend/Unit.h"

#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/HeaderSearch.h"

namespace pwadvise::frontend {

Unit::Unit(clang::CompilerInstance &compiler, PreprocessorLog log)
    : invocation(compiler.getInvocationPtr()), diagnostics(&compiler.getDiagnostics()),
      target(&compiler.getTarget()), auxiliaryTarget(compiler.getAuxTarget()),
      files(&compiler.getFileManager()), sources(&compiler.getSourceManager()),
      preprocessor(compiler.getPreprocessorPtr()), context(&compiler.getASTContext()),
      log(std::move(log)) {
  // System headers are a tenth of its memory. Clang reads the few that lowering looks at again.
  for (auto [file, content] : llvm::make_range(sources->fileinfo_begin(), sources->fileinfo_end()))
    if (!content->BufferOverridden &&
        clang::SrcMgr::isSystem(preprocessor->getHeaderSearchInfo().getFileDirFlavor(file)))
      content->setBuffer(nullptr);
}

bool Unit::isCurrent(const std::vector<Input> &inputs) const {
  return llvm::all_of(inputs, [&](const Input &input) {
    clang::OptionalFileEntryRef file = files->getOptionalFileRef(input.name);
    if (!file) return false;
    clang::FileID id = sources->translateFile(*file);
    if (id.isInvalid()) return true;
    return input.text ? sources->getBufferData(id) == *input.text
                      : !sources->isFileOverridden(*file);
  });
}

void Unit::addTo(Program &program, Linkage &linkage, const Input &input) const {
  // Whoever listened while it was compiled is gone.
  diagnostics->setClient(new clang::IgnoringDiagConsumer());
  Locations locations(program, *sources, context->getLangOpts());
  addMainFile(locations, input);
  for (const auto &record : log) record(locations);
  Lowering(program, linkage, locations, *context).lowerTranslationUnit();
}

size_t Unit::bytes() const {
  return context->getASTAllocatedMemory() + context->getSideTableAllocatedMemory() +
         preprocessor->getTotalMemory() + sources->getDataStructureSizes() +
         sources->getMemoryBufferSizes().malloc_bytes;
}

void addMainFile(Locations &locations, const Input &input) {
  SourceFile *file = locations.fileOf(locations.sources.getMainFileID());
  if (!file) return;
  file->name = input.name;
  file->isInput = true;
  file->isCxx = locations.language.CPlusPlus;
}

} // namespace pwadvise::frontend
