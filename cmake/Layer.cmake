# Settings shared by every target of the project.
add_library(pwadvise-settings INTERFACE)
target_include_directories(pwadvise-settings INTERFACE
  ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR})
target_compile_options(pwadvise-settings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${PWADVISE_WERROR}>:-Werror>)

# So that ccache can keep what was built with a precompiled header.
target_compile_options(pwadvise-settings INTERFACE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

# What nearly every file includes, and would spend half of its time on.
set(common_headers
  <algorithm> <deque> <functional> <map> <memory> <optional> <set> <string> <vector>
  <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/Support/FormatVariadic.h>)

# add_layer(NAME SOURCES file... [USES library...] [PRECOMPILES header...]) makes the library
# pwadvise-NAME. Layers that precompile no headers of their own share those of the first.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;PRECOMPILES")
  add_library(pwadvise-${name} STATIC ${arg_SOURCES})
  target_link_libraries(pwadvise-${name} PUBLIC pwadvise-settings ${arg_USES})
  if(arg_PRECOMPILES OR name STREQUAL model)
    target_precompile_headers(pwadvise-${name} PRIVATE ${common_headers} ${arg_PRECOMPILES})
  else()
    target_precompile_headers(pwadvise-${name} REUSE_FROM pwadvise-model)
  endif()
endfunction()

# embed(OUTPUT FOLDER file...) writes the initialisers of an array of each file's name and text.
function(embed output folder)
  foreach(file ${ARGN})
    file(READ ${folder}/${file} text)
    string(REGEX REPLACE "\\.[a-z]+$" "" name ${file})
    string(APPEND all "{\"${name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@all@" @ONLY)
endfunction()
