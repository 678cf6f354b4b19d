add_layer(report
  SOURCES Describe.cpp Json.cpp Text.cpp
  USES pwadvise-plan nlohmann_json::nlohmann_json)
