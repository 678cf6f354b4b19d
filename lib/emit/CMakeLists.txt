add_layer(emit
  SOURCES Backend.cpp Edit.cpp Emit.cpp Layout.cpp OpenAcc.cpp OpenMp.cpp
  USES pwadvise-plan)
