add_layer(report
  SOURCES Advice.cpp Describe.cpp Fronts.cpp Json.cpp Regions.cpp Remarks.cpp Text.cpp
  USES pwadvise-restructure nlohmann_json::nlohmann_json)
