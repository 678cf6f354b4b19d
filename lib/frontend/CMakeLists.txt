add_layer(frontend
  SOURCES Accessors.cpp Annotations.cpp Database.cpp Declarations.cpp DirectiveReader.cpp
          DirectiveSyntax.cpp Frontend.cpp Library.cpp
          Locations.cpp LowerCall.cpp LowerDirective.cpp LowerExpr.cpp LowerLibrary.cpp LowerStmt.cpp
          PreprocessorLog.cpp Scopes.cpp Unit.cpp
  USES pwadvise-model deps::clang
  PRECOMPILES <clang/AST/ASTContext.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
              <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h>)
target_compile_definitions(pwadvise-frontend PRIVATE
  CLANG_RESOURCE_DIRECTORY="${LLVM_PREFIX}/lib/clang/${LLVM_VERSION_MAJOR}")

# Only GCC has openacc.h.
execute_process(COMMAND gcc -print-file-name=include
  OUTPUT_VARIABLE gcc_include OUTPUT_STRIP_TRAILING_WHITESPACE)
set_property(SOURCE Frontend.cpp APPEND PROPERTY
  COMPILE_DEFINITIONS GCC_INCLUDE_DIRECTORY="${gcc_include}")
