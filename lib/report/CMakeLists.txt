add_layer(report
  SOURCES Advice.cpp Describe.cpp Json.cpp Regions.cpp Text.cpp
  USES pwadvise-plan nlohmann_json::nlohmann_json)
