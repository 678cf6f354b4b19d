add_layer(report
  SOURCES Advice.cpp Catalogue.cpp Describe.cpp Filter.cpp Fixes.cpp Fronts.cpp Html.cpp Json.cpp
          Overview.cpp Pictures.cpp Regions.cpp Remarks.cpp Sarif.cpp Text.cpp Uri.cpp
  USES pwadvise-restructure nlohmann_json::nlohmann_json)
target_include_directories(pwadvise-report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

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

set(docs ${PROJECT_SOURCE_DIR}/docs)
file(GLOB pages RELATIVE ${docs} CONFIGURE_DEPENDS ${docs}/defects/*.md ${docs}/patterns/*.md)
embed(Pages.inc ${docs} diagnostics.md directives.md ${pages})
embed(Style.inc ${CMAKE_CURRENT_SOURCE_DIR} Page.css)
