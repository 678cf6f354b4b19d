#pragma once

#include "model/Program.h"

namespace pwadvise::emit {

/// A declaration of `name` with the type of `model`, without its semicolon or any initialiser.
/// `model` must be in scope, unless it is an integer or a pointer that gets an initialiser.
std::string declarationLike(const Variable &model, const std::string &name, const SourceFile &file);

/// Whether a variable of `function` has the name of the type, and may hide it.
bool mayBeHidden(const Type &type, const Function &function);

/// `T name = value;`, where `value` is the text of an expression of this type.
std::string definitionOf(const Type &type, const std::string &name, const std::string &value,
                         const SourceFile &file);

} // namespace pwadvise::emit
