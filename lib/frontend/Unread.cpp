#include "frontend/Unread.h"

#include "frontend/Files.h"

#include "clang/Lex/Lexer.h"

namespace pwadvise::frontend {
namespace {

namespace tok = clang::tok;

/// A declaration outside any function, as far as it has been read.
struct Declaration {
  std::vector<std::string> names; ///< Those outside brackets, before any value.
  bool hasParameters = false, isInValue = false, hasValue = false;

  bool has(const char *word) const { return llvm::is_contained(names, word); }
};

} // namespace

void addNamesDefinedIn(const std::string &path, std::set<std::string> &names) {
  const std::string text = expectedToOptional(readText(path)).value_or("");
  clang::LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.LineComment = true;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  Declaration open;
  auto close = [&](bool defines) {
    if (defines && !open.has("static") && !open.has("typedef"))
      names.insert(open.names.begin(), open.names.end());
    open = {};
  };
  int depth = 0;
  bool isInDirective = false;
  for (clang::Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    if (token.isAtStartOfLine()) isInDirective = token.is(tok::hash);
    if (isInDirective) continue;
    const bool isOuter = depth == 0;
    depth += token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
    depth -= depth > 0 && token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
    if (!isOuter) continue;
    if (token.is(tok::raw_identifier) && !open.isInValue)
      open.names.push_back(token.getRawIdentifier().str());
    open.hasParameters |= token.is(tok::l_paren);
    if (token.isOneOf(tok::equal, tok::comma))
      open.hasValue |= open.isInValue = token.is(tok::equal);
    if (token.is(tok::semi)) close(open.hasValue || !(open.hasParameters || open.has("extern")));
    if (token.isNot(tok::l_brace) || open.isInValue) continue;
    if (!open.hasParameters && (open.has("namespace") || open.has("extern"))) depth = 0;
    close(/*defines=*/depth > 0);
  }
}

} // namespace pwadvise::frontend
