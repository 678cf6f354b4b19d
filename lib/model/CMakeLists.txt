add_layer(model SOURCES Expr.cpp Source.cpp Spelling.cpp Stmt.cpp USES deps::llvm)
