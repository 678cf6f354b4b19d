#include "frontend/DirectiveReader.h"

#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"

namespace pwadvise::frontend {
namespace {

using clang::SourceLocation;
using clang::Token;
namespace tok = clang::tok;

/// The tokens of one directive, and where they are in the user's text.
class Line {
public:
  Line(clang::Preprocessor &preprocessor, clang::PragmaIntroducer introducer, const Token &prefix)
      : start(introducer.Loc), prefix(prefix), isHash(introducer.Kind == clang::PIK_HashPragma) {
    for (Token token; preprocessor.Lex(token), token.isNot(tok::eod);) {
      words.push_back({preprocessor.getSpelling(token), tokens.size()});
      tokens.push_back(token);
    }
  }

  DirectiveSyntax parse(Dialect dialect, Locations &locations) const {
    SourceLocation last = (isHash && !tokens.empty() ? tokens.back() : prefix).getLocation();
    Span span = locations.spanOf({locations.sources.getExpansionLoc(start),
                                  locations.sources.getExpansionRange(last).getEnd()});
    span.exact &= start.isFileID();
    if (!span.file) return {};
    DirectiveSyntax syntax =
        parseDirective(dialect, words, [&](Words part) { return spanOf(part, span, locations); });
    syntax.directive.span = span;
    return syntax;
  }

  SourceLocation start;
  std::vector<Token> tokens;

private:
  Span spanOf(Words part, Span span, Locations &locations) const {
    Span vague = {span.file, span.begin, span.end, false};
    if (part.empty() || !span.exact) return vague;
    const Token &first = tokens[part.front().number], &last = tokens[part.back().number];
    if (!isHash) return inLiteral(first, last, span, locations.sources).value_or(vague);
    Span own = locations.spanOf({first.getLocation(), last.getLocation()});
    // A token that begins a continued line starts with the backslash.
    if (own.file) own.begin += std::min(own.text().find_first_not_of("\\\r\n"), own.text().size());
    return own;
  }

  /// The preprocessor reads a copy of the string in `_Pragma`, which is the same if it has no
  /// escapes.
  std::optional<Span> inLiteral(const Token &first, const Token &last, Span span,
                                const clang::SourceManager &sources) const {
    std::string_view text = span.text();
    size_t quote = text.find('"');
    if (quote == std::string_view::npos || text.find('\\') != std::string_view::npos)
      return std::nullopt;
    auto placeOf = [&](const Token &token) {
      return sources.getDecomposedSpellingLoc(token.getLocation());
    };
    auto [copy, offset] = placeOf(prefix);
    if (placeOf(first).first != copy || placeOf(last).first != copy) return std::nullopt;
    auto shift =
        static_cast<unsigned>(span.begin + text.find_first_not_of(" \t", quote + 1)) - offset;
    Span own{span.file, placeOf(first).second + shift,
             placeOf(last).second + last.getLength() + shift, true};
    return span.contains(own) ? std::optional(own) : std::nullopt;
  }

  std::vector<Word> words;
  Token prefix;
  bool isHash;
};

void record(DirectiveSyntax syntax, SourceLocation where, Program &program, Markers &markers) {
  const Directive &own = syntax.directive;
  if (syntax.place != DirectiveSyntax::Place::AmongDeclarations)
    markers[where] = std::move(syntax);
  else if (llvm::none_of(program.directives, [&](const Directive &known) {
             return own.span.contains(known.span) && known.name == own.name;
           }))
    program.directives.push_back(own);
}

class Handler : public clang::PragmaHandler {
public:
  Handler(Dialect dialect, Locations &locations, DirectiveLog &log)
      : PragmaHandler(dialect == Dialect::OpenMp ? "omp" : "acc"), dialect(dialect),
        locations(locations), log(log) {}

  void HandlePragma(clang::Preprocessor &preprocessor, clang::PragmaIntroducer introducer,
                    Token &prefix) override {
    Line line(preprocessor, introducer, prefix);
    if (locations.isInSystemHeader(introducer.Loc)) return;
    const DirectiveSyntax syntax = line.parse(dialect, locations);
    if (!syntax.directive.span.file) return;
    if (!syntax.error.empty()) {
      clang::DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
      diagnostics.Report(
          introducer.Loc,
          diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "in this directive, %0"))
          << syntax.error;
      return;
    }
    if (syntax.place != DirectiveSyntax::Place::AmongDeclarations)
      insertMarker(preprocessor, introducer.Loc, line, syntax);
    log.emplace_back([line, dialect = dialect](Locations &own, Program &program, Markers &markers) {
      record(line.parse(dialect, own), line.start, program, markers);
    });
  }

private:
  static void insertMarker(clang::Preprocessor &preprocessor, SourceLocation where,
                           const Line &line, const DirectiveSyntax &syntax) {
    std::vector<Token> code;
    auto add = [&](std::initializer_list<tok::TokenKind> kinds) {
      for (tok::TokenKind kind : kinds) {
        Token &token = code.emplace_back();
        token.startToken();
        token.setKind(kind);
        token.setLocation(where);
        if (const char *keyword = tok::getKeywordSpelling(kind))
          token.setIdentifierInfo(preprocessor.getIdentifierInfo(keyword));
        if (kind == tok::numeric_constant) preprocessor.CreateString("0", token, where, where);
      }
    };
    add({tok::kw_if, tok::l_paren});
    for (auto [first, last] : syntax.expressions) {
      add({tok::l_paren, tok::kw_void, tok::r_paren, tok::l_paren});
      llvm::append_range(code, llvm::ArrayRef(line.tokens).slice(first, last - first + 1));
      add({tok::r_paren, tok::comma});
    }
    add({tok::numeric_constant, tok::r_paren, tok::semi, tok::kw_else});
    if (syntax.place == DirectiveSyntax::Place::AmongStatements) add({tok::semi});
    preprocessor.EnterTokenStream(
        llvm::ArrayRef(code).copy(preprocessor.getPreprocessorAllocator()),
        /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
  }

  Dialect dialect;
  Locations &locations;
  DirectiveLog &log;
};

/// Clang's parser claims the two prefixes after these callbacks are added, so the handler takes its
/// place once the first file is entered. Handlers are removed by name, and without being deleted.
class Installer : public clang::PPCallbacks {
public:
  Installer(clang::Preprocessor &preprocessor, std::unique_ptr<Handler> handler)
      : preprocessor(preprocessor), handler(std::move(handler)) {}

  void LexedFileChanged(clang::FileID, LexedFileChangeReason, clang::SrcMgr::CharacteristicKind,
                        clang::FileID, SourceLocation) override {
    if (std::exchange(isInstalled, true)) return;
    preprocessor.RemovePragmaHandler(handler.get());
    preprocessor.AddPragmaHandler(handler.get());
  }

private:
  clang::Preprocessor &preprocessor;
  std::unique_ptr<Handler> handler;
  bool isInstalled = false;
};

} // namespace

void readDirectives(Dialect dialect, clang::Preprocessor &preprocessor, Locations &locations,
                    DirectiveLog &log) {
  preprocessor.addPPCallbacks(std::make_unique<Installer>(
      preprocessor, std::make_unique<Handler>(dialect, locations, log)));
}

} // namespace pwadvise::frontend
