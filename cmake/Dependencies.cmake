# Several LLVM versions may be installed side by side; ask version 19 where it lives.
find_program(LLVM_CONFIG NAMES llvm-config-19 REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --prefix
  OUTPUT_VARIABLE LLVM_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(LLVM 19.1 REQUIRED CONFIG PATHS ${LLVM_PREFIX} NO_DEFAULT_PATH)
find_package(Clang REQUIRED CONFIG PATHS ${LLVM_PREFIX} NO_DEFAULT_PATH)

add_library(deps::llvm INTERFACE IMPORTED)
target_include_directories(deps::llvm INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(deps::llvm INTERFACE LLVM)

add_library(deps::clang INTERFACE IMPORTED)
target_link_libraries(deps::clang INTERFACE clang-cpp deps::llvm)

find_package(PkgConfig REQUIRED)
pkg_check_modules(isl REQUIRED IMPORTED_TARGET isl>=0.25)

find_package(nlohmann_json 3.11 REQUIRED)
