add_layer(lsp
  SOURCES Features.cpp Protocol.cpp Server.cpp Transport.cpp Worker.cpp
  USES pwadvise-report)
