add_layer(emit
  SOURCES Accumulators.cpp Backend.cpp Body.cpp CudaCalls.cpp DataRegions.cpp Declare.cpp Edit.cpp
          Emit.cpp KernelWriter.cpp Layout.cpp Mapping.cpp OpenAcc.cpp OpenMp.cpp
          Printer.cpp Scaffold.cpp Scans.cpp Shape.cpp Support.cpp Survey.cpp Variants.cpp
  USES pwadvise-plan)
