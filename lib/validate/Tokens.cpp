#include "validate/Tokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>
#include <cstdlib>

using llvm::StringRef;

namespace pwadvise::validate {
namespace {

/// Bytes outside ASCII count as letters, so that a character is never cut in two.
bool isLetter(char c) { return llvm::isAlpha(c) || !llvm::isASCII(c); }

bool consumeSign(StringRef &text) { return text.consume_front("-") || text.consume_front("+"); }

bool consumeDigits(StringRef &text) {
  const std::size_t before = text.size();
  text = text.drop_while(llvm::isDigit);
  return text.size() < before;
}

/// If `text` starts with a number, removes it and gives its kind.
std::optional<Token::Kind> consumeNumber(StringRef &text) {
  StringRef rest = text;
  consumeSign(rest);
  const StringRef word = rest.take_while(isLetter);
  if (word.equals_insensitive("nan") || word.equals_insensitive("inf")) {
    text = rest.drop_front(word.size());
    return Token::Kind::Decimal;
  }
  if (!consumeDigits(rest)) return std::nullopt;

  Token::Kind kind = Token::Kind::Integer;
  if (StringRef fraction = rest; fraction.consume_front(".") && consumeDigits(fraction)) {
    kind = Token::Kind::Decimal;
    rest = fraction;
  }
  // printf always signs an exponent. Without a point or a sign, "12e3" is more likely a digest.
  if (StringRef exponent = rest; exponent.consume_front_insensitive("e") &&
                                 (consumeSign(exponent) || kind == Token::Kind::Decimal) &&
                                 consumeDigits(exponent)) {
    kind = Token::Kind::Decimal;
    rest = exponent;
  }
  text = rest;
  return kind;
}

Token::Kind consumeToken(StringRef &text) {
  if (text.consume_front("0x"))
    text = text.drop_while(llvm::isHexDigit);
  else if (auto kind = consumeNumber(text))
    return *kind;
  else if (isLetter(text.front()))
    text = text.drop_while(isLetter);
  else
    text = text.drop_front();
  return Token::Kind::Text;
}

long double valueOf(const Token &number) {
  return std::strtold(number.text.str().c_str(), nullptr);
}

/// The value of a one in the last printed digit, or zero if fewer than six digits are significant.
long double lastDigitOf(const Token &number) {
  const StringRef mantissa = number.text.take_until([](char c) { return c == 'e' || c == 'E'; });
  std::string digits;
  llvm::copy_if(mantissa.ltrim("+-0."), std::back_inserter(digits), llvm::isDigit);
  if (digits.size() < 6) return 0;
  return std::abs(valueOf(number)) / std::strtold(digits.c_str(), nullptr);
}

} // namespace

std::vector<Token> tokenize(StringRef line) {
  std::vector<Token> tokens;
  while (true) {
    const StringRef blanks = line.take_while(llvm::isSpace);
    const StringRef start = line = line.drop_front(blanks.size());
    const Token::Kind kind = line.empty() ? Token::Kind::Text : consumeToken(line);
    tokens.push_back({kind, blanks, start.drop_back(line.size())});
    if (start.empty()) return tokens;
  }
}

bool agree(const Token &left, const Token &right, const Tolerance &tolerance) {
  if (left.text == right.text) return true;
  if (!left.isNumber() || !right.isNumber()) return false;
  if (left.kind == Token::Kind::Integer && right.kind == Token::Kind::Integer) return false;

  const long double a = valueOf(left), b = valueOf(right);
  // Processors and GPUs give NaN different signs.
  if (std::isnan(a) || std::isnan(b)) return std::isnan(a) && std::isnan(b);
  if (std::isinf(a) || std::isinf(b)) return false;

  const long double gap = std::abs(a - b);
  if (gap <= tolerance.absolute + tolerance.relative * std::max(std::abs(a), std::abs(b)))
    return true;
  // The gap is a whole number of steps, so the half absorbs this calculation's own rounding.
  return tolerance.lastDigit && gap < 1.5L * std::max(lastDigitOf(left), lastDigitOf(right));
}

double relativeDifference(const Token &left, const Token &right) {
  if (!left.isNumber() || !right.isNumber() || left.text == right.text) return 0;
  const long double a = valueOf(left), b = valueOf(right);
  if (!std::isfinite(a) || !std::isfinite(b) || a == b) return 0;
  return static_cast<double>(std::abs(a - b) / std::max(std::abs(a), std::abs(b)));
}

} // namespace pwadvise::validate
