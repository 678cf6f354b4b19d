#include "frontend/PreprocessorLog.h"

#include "clang/Lex/Lexer.h"

namespace pwadvise::frontend {
namespace {

using clang::SourceLocation;
using clang::Token;
using Kind = PreprocessorLine::Kind;

struct RawToken {
  clang::tok::TokenKind kind;
  std::string text;
  unsigned begin, end;
  bool startsLine;
};

/// The tokens and comments of `text`, which must be followed by a null byte.
std::vector<RawToken> tokensOf(const std::string &text, const clang::LangOptions &language) {
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  lexer.SetCommentRetentionState(true);
  std::vector<RawToken> tokens;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(clang::tok::eof);) {
    unsigned end = lexer.getCurrentBufferOffset(), begin = end - token.getLength();
    std::string spelling = text.substr(begin, token.getLength());
    // A token that begins a continued line starts with the backslash.
    spelling.erase(0, spelling.find_first_not_of("\\\r\n"));
    tokens.push_back({token.getKind(), spelling, begin, end, token.isAtStartOfLine()});
  }
  return tokens;
}

std::optional<Kind> kindOfDirective(llvm::StringRef name) {
  if (name.starts_with("if") || name.starts_with("el") || name == "endif") return Kind::Conditional;
  if (name == "define" || name == "undef") return Kind::Definition;
  if (name.starts_with("include") || name == "embed") return Kind::Include;
  if (name == "pragma") return Kind::Pragma;
  return std::nullopt;
}

/// Records the comments and `#` lines of `file`, active or not: a pragma under `#ifdef _OPENMP`
/// matters even while it is switched off.
void scan(SourceFile &file, const clang::LangOptions &language) {
  std::vector<RawToken> tokens = tokensOf(file.text, language);
  PreprocessorLine *open = nullptr;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const RawToken &token = tokens[at];
    if (token.startsLine) open = nullptr;
    if (token.kind == clang::tok::comment) {
      file.comments.push_back({&file, token.begin, token.end, true});
    } else if (open) {
      open->words.push_back(token.text);
      open->span.end = token.end;
    } else if (token.kind == clang::tok::hash && at + 1 < tokens.size()) {
      if (std::optional<Kind> kind = kindOfDirective(tokens[++at].text))
        open = &file.preprocessorLines.emplace_back(
            PreprocessorLine{*kind, {&file, token.begin, tokens[at].end, true}});
    }
  }
}

void noteIdentifiers(InactiveCode &code, const std::vector<RawToken> &tokens) {
  auto isOneOf = [&](size_t at, std::initializer_list<const char *> words) {
    return at < tokens.size() && llvm::is_contained(words, tokens[at].text);
  };
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].kind != clang::tok::raw_identifier) continue;
    code.identifiers.push_back(tokens[at].text);
    if (isOneOf(at + 1,
                {"=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^=", "++", "--"}) ||
        (isOneOf(at - 1, {"++", "--", "&"}) && !isOneOf(at + 1, {"[", "->"})))
      code.changed.push_back(tokens[at].text);
  }
}

/// Whether the macro throws its arguments away, as `LOG(...)` does when logging is off.
bool dropsArguments(const clang::MacroInfo &macro) {
  return macro.getNumParams() > 0 && llvm::none_of(macro.tokens(), [&](const Token &token) {
           return token.getIdentifierInfo() &&
                  macro.getParameterNum(token.getIdentifierInfo()) >= 0;
         });
}

SourceFile *fileAt(Locations &locations, SourceLocation where) {
  return locations.fileOf(locations.sources.getFileID(locations.sources.getExpansionLoc(where)));
}

/// By an earlier unit that includes the same header.
bool isRecorded(const InactiveCode &code) {
  const SourceFile *file = code.span.file;
  return file && file->isIncluded && llvm::any_of(file->inactiveCode, [&](const InactiveCode &old) {
           return old.span.begin == code.span.begin && old.span.end == code.span.end;
         });
}

void recordSkipped(Locations &locations, clang::SourceRange range) {
  SourceFile *file = fileAt(locations, range.getBegin());
  if (!file) return;
  InactiveCode code{{file, locations.sources.getFileOffset(range.getBegin()),
                     locations.sources.getFileOffset(range.getEnd()), true}};
  if (isRecorded(code)) return;
  std::vector<RawToken> tokens = tokensOf(std::string(code.span.text()), locations.language);
  noteIdentifiers(code, tokens);
  code.isComment = tokens.size() > 3 && tokens[1].text == "if" && tokens[2].text == "0" &&
                   (tokens[3].startsLine || tokens[3].kind == clang::tok::comment) &&
                   !llvm::is_contained(code.identifiers, "elif");
  file->inactiveCode.push_back(std::move(code));
}

void recordDropped(Locations &locations, clang::SourceRange use) {
  SourceFile *file = fileAt(locations, use.getBegin());
  if (!file) return;
  InactiveCode code{locations.spanOf(use)};
  if (isRecorded(code)) return;
  noteIdentifiers(code, tokensOf(std::string(code.span.text()), locations.language));
  file->inactiveCode.push_back(std::move(code));
}

class Logger : public clang::PPCallbacks {
public:
  Logger(Locations &locations, PreprocessorLog &log) : current(locations), log(log) {}

  void LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID,
                        SourceLocation) override {
    if (reason != LexedFileChangeReason::EnterFile || clang::SrcMgr::isSystem(kind)) return;
    current.fileOf(id);
    take([id](Locations &locations) {
      SourceFile *file = locations.fileOf(id);
      if (file) file->isIncluded |= id != locations.sources.getMainFileID();
      if (file && file->preprocessorLines.empty() && file->comments.empty())
        scan(*file, locations.language);
    });
  }

  void SourceRangeSkipped(clang::SourceRange range, SourceLocation) override {
    if (!current.isInSystemHeader(range.getBegin()))
      take([range](Locations &locations) { recordSkipped(locations, range); });
  }

  /// `_Pragma("omp parallel for")`, which the scan does not see, least of all inside a macro.
  void PragmaDirective(SourceLocation where, clang::PragmaIntroducerKind introducer) override {
    if (introducer == clang::PIK_HashPragma) return;
    std::vector<std::string> words;
    std::string rest =
        llvm::StringRef(current.sources.getCharacterData(where)).take_front(200).str();
    for (const RawToken &token : tokensOf(rest, current.language)) {
      if (token.kind != clang::tok::string_literal) continue;
      for (const RawToken &word :
           tokensOf(llvm::StringRef(token.text).trim('"').str(), current.language))
        words.push_back(word.text);
      break;
    }
    record(Kind::Pragma, where, words);
  }

  void MacroExpands(const Token &name, const clang::MacroDefinition &definition,
                    clang::SourceRange range, const clang::MacroArgs *) override {
    llvm::StringRef text = name.getIdentifierInfo()->getName();
    if (text == "__COUNTER__" || text == "__LINE__")
      record(Kind::Positional, name.getLocation(), {text.str()});

    const clang::MacroInfo &macro = *definition.getMacroInfo();
    if (name.getLocation().isFileID() && dropsArguments(macro) &&
        !current.isInSystemHeader(name.getLocation()) &&
        !current.isInSystemHeader(macro.getDefinitionLoc()))
      take([range](Locations &locations) { recordDropped(locations, range); });
  }

private:
  void take(PreprocessorLog::value_type step) { log.push_back(std::move(step)); }

  void record(Kind kind, SourceLocation where, std::vector<std::string> words) {
    if (current.isInSystemHeader(where)) return;
    take([kind, where, words = std::move(words)](Locations &locations) {
      if (SourceFile *file = fileAt(locations, where))
        file->preprocessorLines.push_back(
            {kind, locations.spanOf(locations.sources.getExpansionRange(where).getAsRange()),
             words});
    });
  }

  Locations &current;
  PreprocessorLog &log;
};

} // namespace

void logPreprocessing(clang::Preprocessor &preprocessor, Locations &locations,
                      PreprocessorLog &log) {
  preprocessor.addPPCallbacks(std::make_unique<Logger>(locations, log));
}

} // namespace pwadvise::frontend
