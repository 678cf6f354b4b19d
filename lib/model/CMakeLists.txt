add_layer(model
  SOURCES Directive.cpp Expr.cpp Source.cpp Spelling.cpp Stmt.cpp Unicode.cpp
  USES deps::llvm)
