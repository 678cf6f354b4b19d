cmake_minimum_required(VERSION 3.20)
project(pwadvise VERSION 0.1.0 LANGUAGES C CXX)

option(PWADVISE_WERROR "Treat compiler warnings as errors" OFF)
option(PWADVISE_TESTS "Build the tests" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Dependencies.cmake)
include(cmake/Layer.cmake)

add_subdirectory(lib/model)
add_subdirectory(lib/frontend)
add_subdirectory(lib/analysis)
add_subdirectory(patterns)
add_subdirectory(lib/plan)
add_subdirectory(lib/emit)
add_subdirectory(lib/check)
add_subdirectory(lib/restructure)
add_subdirectory(lib/report)
add_subdirectory(lib/lsp)
add_subdirectory(lib/validate)
add_subdirectory(lib/instrument)
add_subdirectory(tool)

include(cmake/Install.cmake)

if(PWADVISE_TESTS)
  add_subdirectory(test)
endif()
