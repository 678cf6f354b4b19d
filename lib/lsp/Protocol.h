#pragma once

#include "lsp/Transport.h"
#include "model/Diagnostic.h"
#include "model/Target.h"

#include <map>

// The protocol's forms of the model's values. It counts lines from 0, and columns in UTF-16.

namespace pwadvise::lsp {

struct Document {
  std::string uri;  ///< As the client spells it.
  std::string path; ///< Real.
  std::string text;
  int64_t version = 0;
};

/// What the client has open, and what it understands.
struct Workspace {
  std::map<std::string, Document> documents; ///< By URI.
  bool takesVersionedEdits = false;
  bool createsFiles = false; ///< As a part of an edit.

  bool takes(Target target) const { return target != Target::Cuda || createsFiles; }
};

/// The lines of a text, which must outlive it.
class Lines {
public:
  explicit Lines(std::string_view text);

  Json positionOf(size_t offset) const;
  /// A position past the end of its line, or of the text, is that end.
  size_t offsetOf(const Json &position) const;

private:
  std::string_view text;
  std::vector<size_t> starts;
};

/// Speaks of spans to a client that has asked about `document`.
class Translator {
public:
  Translator(const Workspace &workspace, const Document &document)
      : workspace(workspace), document(document) {}

  bool isInDocument(Span span) const { return span.file && span.file->path == document.path; }
  Json rangeOf(Span span);

  /// An error in another file is shown at the line that leads there. Nothing else from there is.
  std::optional<Json> diagnosticOf(const Diagnostic &diagnostic, bool isOpportunity);

  /// `newFiles` has texts by their paths.
  Json workspaceEditOf(const std::vector<Edit> &edits,
                       const std::map<std::string, std::string> &newFiles = {});

private:
  const Document *documentOf(const SourceFile &file) const;
  std::string uriOf(const SourceFile &file) const;

  const Workspace &workspace;
  const Document &document;
  std::map<const SourceFile *, Lines> lines;
};

/// An error about a document as a whole.
Json diagnosticOf(const std::string &message);

} // namespace pwadvise::lsp
