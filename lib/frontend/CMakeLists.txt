add_layer(frontend
  SOURCES Declarations.cpp Frontend.cpp Library.cpp LowerExpr.cpp LowerStmt.cpp Locations.cpp
          PreprocessorLog.cpp
  USES pwadvise-model deps::clang)
target_compile_definitions(pwadvise-frontend PRIVATE
  CLANG_RESOURCE_DIRECTORY="${LLVM_PREFIX}/lib/clang/${LLVM_VERSION_MAJOR}")
