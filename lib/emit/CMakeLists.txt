add_layer(emit
  SOURCES Backend.cpp Edit.cpp Emit.cpp Layout.cpp Macros.cpp OpenAcc.cpp OpenMp.cpp
    Survey.cpp
  USES pwadvise-plan)
