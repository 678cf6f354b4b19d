#include "frontend/Locations.h"

#include "frontend/Files.h"

#include "clang/Lex/Lexer.h"

namespace pwadvise::frontend {

using clang::CharSourceRange;
using clang::Lexer;
using clang::SourceLocation;

SourceFile *Locations::fileOf(clang::FileID id) {
  auto [known, isNew] = files.try_emplace(id, nullptr);
  clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(id);
  if (!isNew || !entry) return known->second;

  const std::string path = realPathOf(entry->getName());
  for (SourceFile &file : program.files)
    if (file.path == path) return known->second = &file;
  SourceFile &file =
      program.files.emplace_back(entry->getName().str(), path, sources.getBufferData(id).str());
  file.isSystem = sources.isInSystemHeader(sources.getLocForStartOfFile(id));
  return known->second = &file;
}

std::vector<SourceFile *> Locations::filesSeen() const {
  std::vector<SourceFile *> seen;
  for (auto [id, file] : files)
    if (file) seen.push_back(file);
  return seen;
}

Span Locations::spanOf(CharSourceRange characters, bool exact) {
  if (characters.isInvalid()) return {};
  auto [id, begin] = sources.getDecomposedLoc(characters.getBegin());
  auto [endId, end] = sources.getDecomposedLoc(characters.getEnd());
  const SourceFile *file = fileOf(id);
  if (!file) return {};
  if (id != endId || end < begin) return {file, begin, begin, false};
  return {file, begin, end, exact};
}

Span Locations::spanOf(clang::SourceRange tokens) {
  if (tokens.isInvalid()) return {};
  CharSourceRange own =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(tokens), sources, language);
  if (own.isValid()) return spanOf(own, true);
  return spanOf(Lexer::getAsCharRange(sources.getExpansionRange(tokens), sources, language), false);
}

Span Locations::spanWithSemicolon(clang::SourceRange tokens) {
  Span span = spanOf(tokens);
  if (!span.exact) return span;
  SourceLocation last = sources.getExpansionRange(tokens.getEnd()).getEnd();
  std::optional<clang::Token> next = Lexer::findNextToken(last, sources, language);
  span.exact = next && next->is(clang::tok::semi) &&
               Lexer::getLocForEndOfToken(tokens.getEnd(), 0, sources, language).isValid();
  if (span.exact) span.end = sources.getFileOffset(next->getEndLoc());
  return span;
}

std::string Locations::spellingOf(SourceLocation token) const {
  llvm::SmallString<32> buffer;
  return Lexer::getSpelling(sources.getSpellingLoc(token), buffer, sources, language).str();
}

/// The uses of object-like macros whose first (or last) token is `token`, innermost first.
std::vector<SourceLocation> Locations::macrosWithEdge(SourceLocation token, bool first) const {
  std::vector<SourceLocation> uses;
  while (token.isMacroID()) {
    if (sources.isMacroArgExpansion(token)) {
      token = sources.getImmediateSpellingLoc(token);
      continue;
    }
    auto length = static_cast<int>(
        Lexer::MeasureTokenLength(sources.getSpellingLoc(token), sources, language));
    if (first ? !sources.isAtStartOfImmediateMacroExpansion(token)
              : !sources.isAtEndOfImmediateMacroExpansion(token.getLocWithOffset(length)))
      break;
    CharSourceRange use = sources.getImmediateExpansionRange(token);
    if (use.getBegin() == use.getEnd()) uses.push_back(use.getBegin());
    token = first ? use.getBegin() : use.getEnd();
  }
  return uses;
}

std::string Locations::macroThatIs(clang::SourceRange tokens) const {
  std::vector<SourceLocation> starts = macrosWithEdge(tokens.getBegin(), true);
  std::vector<SourceLocation> ends = macrosWithEdge(tokens.getEnd(), false);
  for (SourceLocation use : llvm::reverse(starts))
    if (llvm::is_contained(ends, use)) return spellingOf(use);
  return "";
}

bool Locations::isInBareMacro(SourceLocation token) const {
  while (sources.isMacroArgExpansion(token)) token = sources.getImmediateSpellingLoc(token);
  if (!token.isMacroID()) return false;
  CharSourceRange use = sources.getImmediateExpansionRange(token);
  SourceLocation body = token.getLocWithOffset(-static_cast<int>(sources.getFileOffset(token)));
  return use.getBegin() == use.getEnd() && spellingOf(body) != "(";
}

} // namespace pwadvise::frontend
