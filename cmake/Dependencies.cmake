# Several LLVM versions may be installed side by side; ask version 19 where it lives.
find_program(LLVM_CONFIG NAMES llvm-config-19 REQUIRED)
execute_process(COMMAND ${LLVM_CONFIG} --prefix
  OUTPUT_VARIABLE LLVM_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(LLVM 19.1 REQUIRED CONFIG PATHS ${LLVM_PREFIX} NO_DEFAULT_PATH)
find_package(Clang REQUIRED CONFIG PATHS ${LLVM_PREFIX} NO_DEFAULT_PATH)

# Clang's and LLVM's shared libraries take as long to load as a small file takes to analyse, so the
# parts that are needed are linked in. Their CMake targets would bring the shared ones back.
add_library(deps::llvm INTERFACE IMPORTED)
target_include_directories(deps::llvm INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(deps::llvm INTERFACE $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>)

add_library(deps::clang INTERFACE IMPORTED)
file(GLOB clang_archives ${LLVM_LIBRARY_DIR}/libclang*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
target_link_libraries(deps::clang INTERFACE
  -Wl,--start-group ${clang_archives} -Wl,--end-group deps::llvm -l:libz.so.1 -l:libzstd.so.1)
target_link_options(deps::clang INTERFACE -no-pie LINKER:--gc-sections)

find_package(PkgConfig REQUIRED)
pkg_check_modules(isl REQUIRED IMPORTED_TARGET isl>=0.25)

find_package(nlohmann_json 3.11 REQUIRED)
find_package(mimalloc 2.0 REQUIRED)
