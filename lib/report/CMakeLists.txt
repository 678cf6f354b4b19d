add_layer(report
  SOURCES Advice.cpp Catalogue.cpp Describe.cpp Filter.cpp Fixes.cpp Fronts.cpp Html.cpp Json.cpp
          Overview.cpp Pictures.cpp Regions.cpp Remarks.cpp Sarif.cpp Text.cpp Uri.cpp
  USES pwadvise-restructure nlohmann_json::nlohmann_json)
target_include_directories(pwadvise-report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

set(docs ${PROJECT_SOURCE_DIR}/docs)
file(GLOB pages RELATIVE ${docs} CONFIGURE_DEPENDS ${docs}/defects/*.md ${docs}/patterns/*.md)
embed(Pages.inc ${docs} diagnostics.md directives.md ${pages})
embed(Style.inc ${CMAKE_CURRENT_SOURCE_DIR} Page.css)
