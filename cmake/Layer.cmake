# Settings shared by every target of the project.
add_library(pwadvise-settings INTERFACE)
target_include_directories(pwadvise-settings INTERFACE
  ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR})
target_compile_options(pwadvise-settings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${PWADVISE_WERROR}>:-Werror>)

# add_layer(NAME SOURCES file... [USES library...]) makes the library pwadvise-NAME.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(pwadvise-${name} STATIC ${arg_SOURCES})
  target_link_libraries(pwadvise-${name} PUBLIC pwadvise-settings ${arg_USES})
endfunction()
