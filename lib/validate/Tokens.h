#pragma once

#include "validate/Outcome.h"

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace pwadvise::validate {

/// A piece of a line of output.
///
///   "t= -1.5e-03s"  is the texts "t" and "=", the decimal "-1.5e-03" after a blank, and "s".
struct Token {
  enum class Kind { Text, Integer, Decimal };

  Kind kind = Kind::Text; ///< "nan" and "inf" are decimals; "0x1f" is text.
  llvm::StringRef blanks; ///< What stands between it and the token before.
  llvm::StringRef text;   ///< Empty only for the token that carries a line's trailing blanks.

  bool isNumber() const { return kind != Kind::Text; }
  bool isNan() const { return kind == Kind::Decimal && text.ends_with_insensitive("nan"); }
};

/// The tokens of `line`, the last of which is always empty. They refer to its characters.
std::vector<Token> tokenize(llvm::StringRef line);

/// Whether two tokens say the same: text and integers exactly, decimals within `tolerance`. A
/// decimal may stand against an integer, since `%g` prints 3.0 as "3". NaN agrees only with NaN.
bool agree(const Token &left, const Token &right, const Tolerance &tolerance);

/// |a - b| / max(|a|, |b|), or zero unless both tokens are finite numbers.
double relativeDifference(const Token &left, const Token &right);

} // namespace pwadvise::validate
