add_layer(cuda
  SOURCES Body.cpp Companion.cpp Copies.cpp Dialect.cpp Fronts.cpp Grids.cpp Helpers.cpp Kernels.cpp Lines.cpp Pieces.cpp
          Slice.cpp Statements.cpp Tiles.cpp Types.cpp
  USES pwadvise-emit)
target_include_directories(pwadvise-cuda PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

set(helpers data grid array range strip total scan group atomic bins tile product window)
list(TRANSFORM helpers APPEND .cuh)
embed(Runtime.inc ${CMAKE_CURRENT_SOURCE_DIR}/runtime ${helpers})
embed(Emulator.inc ${CMAKE_CURRENT_SOURCE_DIR} emulator.h)
