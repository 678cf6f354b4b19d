#pragma once

#include "model/Source.h"

#include <optional>

namespace pwadvise {

/// Text that declares something which code may need when it moves to another file.
struct Declaration {
  enum class Kind {
    Type,     ///< A class, an enumeration or an alias.
    Constant, ///< As in `Variable::isPlainConstant`.
    Function,
    Using, ///< `using std::min`, or `using namespace`, which has no names.
  };

  Kind kind;
  Span span; ///< Without a closing semicolon.
  std::vector<std::string> names;
  std::vector<std::string> namespaces; ///< Those around it that have names, the outermost first.
  /// The block or the class in which it stands. A class's members are also a part of its own text.
  std::optional<Span> scope;
  std::string memberOf; ///< The name of that class.

  unsigned start = 0; ///< Of a function: where an attribute can go.
  bool hasBody = false;
  bool isConstexpr = false;
  bool isStatic = false; ///< A member that needs no object.
  /// A member function without which its class would be another kind of class.
  bool isEssential = false;
};

/// What one translation unit is made of, outside the system's headers.
struct Contents {
  const SourceFile *file;
  std::vector<Declaration> declarations;
  /// Each `#include` that was followed, and the file that it led to.
  std::vector<std::pair<Span, const SourceFile *>> inclusions;
  std::vector<const SourceFile *> forced;    ///< By `-include`.
  std::map<std::string, std::string> macros; ///< From the command line.
  std::vector<std::string> flags;            ///< The options there that define or undefine them.
};

/// One argument of the template that a function is an instantiation of, or of its class's.
struct TemplateArgument {
  std::string parameter;
  std::string text; ///< Empty unless it is a type or an integer.
  std::string type; ///< Of an integer.
};

} // namespace pwadvise
