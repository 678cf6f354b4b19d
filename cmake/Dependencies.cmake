set(PWADVISE_LLVM 19 CACHE STRING "The major version of Clang and LLVM to build against")

# Several versions may be installed side by side, so each is asked where it lives.
function(find_llvm prefix version)
  find_program(LLVM_CONFIG_${version} NAMES llvm-config-${version} ${ARGN})
  if(LLVM_CONFIG_${version})
    execute_process(COMMAND ${LLVM_CONFIG_${version}} --prefix
      OUTPUT_VARIABLE ${prefix} OUTPUT_STRIP_TRAILING_WHITESPACE)
    set(${prefix} ${${prefix}} PARENT_SCOPE)
  endif()
endfunction()

find_llvm(LLVM_PREFIX ${PWADVISE_LLVM} REQUIRED)
# Whichever reads the source, it is Clang 19 that builds the programs which are validated.
find_llvm(OPENMP_PREFIX 19)
find_package(LLVM REQUIRED CONFIG PATHS ${LLVM_PREFIX} NO_DEFAULT_PATH)
set(CLANG_RESOURCE_DIR ${LLVM_PREFIX}/lib/clang/${LLVM_VERSION_MAJOR})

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
