add_layer(frontend
  SOURCES Accessors.cpp Annotations.cpp Command.cpp Contents.cpp Database.cpp Declarations.cpp
          Definitions.cpp Depth.cpp DirectiveReader.cpp DirectiveSyntax.cpp Files.cpp Frontend.cpp Invocation.cpp
          Library.cpp Linkage.cpp Locations.cpp LowerCall.cpp LowerDirective.cpp LowerExpr.cpp
          LowerLibrary.cpp LowerStmt.cpp Pipeline.cpp PreprocessorLog.cpp Scopes.cpp Unit.cpp
          Unread.cpp
  USES pwadvise-model deps::clang
  PRECOMPILES <clang/AST/ASTContext.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
              <clang/AST/StmtCXX.h> <clang/Basic/SourceManager.h>)
set_property(SOURCE Invocation.cpp APPEND PROPERTY
  COMPILE_DEFINITIONS CLANG_RESOURCE_DIRECTORY="${CLANG_RESOURCE_DIR}")
