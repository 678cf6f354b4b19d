#pragma once

#include "frontend/Locations.h"

namespace clang {
class ASTContext;
class DeclContext;
class FunctionDecl;
class VarDecl;
} // namespace clang

namespace pwadvise::frontend {

/// All but its macros.
Contents contentsOf(const clang::ASTContext &context, Locations &locations);

bool isPlainConstant(const clang::VarDecl &decl);

std::vector<std::string> namespacesAround(const clang::DeclContext &context);

/// Those of its classes, and then its own.
std::vector<TemplateArgument> templateArgumentsOf(const clang::FunctionDecl &decl);

} // namespace pwadvise::frontend
