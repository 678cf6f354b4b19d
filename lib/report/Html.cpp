#include "report/Html.h"

#include "model/Unicode.h"
#include "report/Overview.h"
#include "report/Text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::report {
namespace {

using llvm::formatv;
using llvm::StringRef;

struct Embedded {
  std::string_view name, text;
};

constexpr Embedded Style[] = {
#include "Style.inc"
};

/// With more files than this, each is folded.
constexpr size_t MostOpenFiles = 8;

unsigned lineOf(Span span) { return span.file->positionOf(span.begin).line; }

const char *toneOf(const LoopSummary &loop) { return loop.isParallel() ? "good" : "doubt"; }

std::string linesOf(StringRef text, llvm::function_ref<const char *(StringRef)> classOf) {
  std::string html = "<pre>";
  for (StringRef line : llvm::split(text.rtrim('\n'), '\n'))
    html += formatv("<span class=\"{0}\">{1}\n</span>", classOf(line), escaped(line));
  return html + "</pre>\n";
}

const char *classInDiff(StringRef line) {
  if (line.starts_with("@@") || line.starts_with("+++ ") || line.starts_with("--- ")) return "hunk";
  return line.starts_with('+') ? "added" : line.starts_with('-') ? "removed" : "";
}

class Page {
public:
  Page(const Report &report, const Extras &extras) : report(report), extras(extras) {
    for (const LoopSummary &loop : report.loops) {
      files.insert({loop.keyword.file->path, {loop.keyword.file}});
      if (loop.isParallel()) parallelIds.insert(loop.id);
    }
    for (const Diagnostic &each : report.diagnostics)
      if (each.span.file)
        files.insert({each.span.file->path, {each.span.file}})
            .first->second.remarks.emplace(lineOf(each.span), &each);
  }

  std::string html() {
    addSection("errors", "Errors", placelessErrors());
    addSection("validation", "Validation", validation());
    addSection("loops", "Loops", loops());
    addSection("defects", "Defects", defects());
    addSection("wavefronts", "Wavefronts", wavefronts());
    addSection("diff", "Diff", extras.diff.empty() ? "" : linesOf(extras.diff, classInDiff));
    addSection("source", "Source", sources());
    return formatv(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pwadvise: {0}</title>
<style>{1}</style>
</head>
<body>
<h1>pwadvise: {0}</h1>
<p class="faint">{2}</p>
<nav>{3}</nav>
{4}</body>
</html>
)",
                   escaped(extras.title), Style[0].text,
                   report.checked ? tallyOf(*report.checked, report.diagnostics)
                                  : tallyOf(report.loops),
                   contents, body);
  }

private:
  struct File {
    const SourceFile *file;
    std::multimap<unsigned, const Diagnostic *> remarks; ///< By line.
  };

  void addSection(const char *id, const char *title, const std::string &content) {
    if (content.empty()) return;
    contents += formatv(R"(<a href="#{0}">{1}</a>)", id, title);
    body += formatv("<section id=\"{0}\">\n<h2>{1}</h2>\n{2}</section>\n", id, title, content);
  }

  std::string linkTo(Span span) const {
    auto file = files.find(span.file->path);
    if (file == files.end()) return escaped(placeOf(span));
    return formatv(R"(<a href="#f{0}-{1}">{2}</a>)", file - files.begin(), lineOf(span),
                   escaped(placeOf(span)));
  }

  const char *toneOf(const Diagnostic &diagnostic) const {
    if (diagnostic.severity == Severity::Error) return "bad";
    return parallelIds.contains(diagnostic.id) || diagnostic.id == "data-region" ? "good" : "doubt";
  }

  std::string remarkOf(const Diagnostic &diagnostic) const {
    std::string notes;
    for (const Note &note : diagnostic.notes)
      if (note.picture.empty())
        notes += "<li>" + (note.span.file ? linkTo(note.span) + ": " : "") + escaped(note.message) +
                 "</li>";
    for (const Fix &fix : diagnostic.fixes) notes += "<li>fix: " + escaped(fix.message) + "</li>";
    return formatv("<div class=\"remark {0}\"><b>{1}</b> {2}{3}</div>\n", toneOf(diagnostic),
                   diagnostic.id, escaped(diagnostic.message),
                   notes.empty() ? "" : "<ul>" + notes + "</ul>");
  }

  std::string placelessErrors() const {
    std::string html;
    for (const Diagnostic &each : report.diagnostics)
      if (!each.span.file) html += remarkOf(each);
    return html;
  }

  std::string validation() const {
    if (extras.validation.empty()) return "";
    auto [verdict, details] = StringRef(extras.validation).split('\n');
    return formatv("<p><span class=\"tag {0}\">{1}</span></p>\n{2}{3}",
                   extras.isValid ? "good" : "bad", escaped(verdict),
                   extras.times.empty() ? "" : chartOf(extras.times),
                   details.empty() ? "" : linesOf(details, [](StringRef) { return ""; }));
  }

  std::string loops() const {
    if (report.loops.empty()) return "";
    std::vector<const LoopSummary *> ranked;
    ranked.reserve(report.loops.size());
    for (const LoopSummary &loop : report.loops) ranked.push_back(&loop);
    sortByShare(ranked);
    std::string rows;
    for (const LoopSummary *loop : ranked) {
      const double share = loop->share.value_or(0);
      std::vector<std::string> details = loop->transforms;
      if (loop->guard) details.emplace_back("guarded");
      if (loop->isRewritten) details.emplace_back("rewritten");
      if (loop->hasDirective) details.emplace_back("has directives");
      if (loop->counts) details.push_back(formatv("{0:F0} iterations", loop->counts->iterations));
      rows += formatv(R"(<tr><td><span class="share"><i style="width:{0:F0}%"></i></span>{1}</td>)"
                      R"(<td>{2}</td><td><code>{3}</code></td>)"
                      "<td><span class=\"tag {4}\">{5}</span></td><td>{6}</td><td>{7}</td></tr>\n",
                      100 * share, escaped(percentageOf(share)), linkTo(loop->keyword),
                      escaped(loop->function), report::toneOf(*loop), loop->verdict, loop->id,
                      llvm::join(details, ", "));
    }
    return formatv("<table>\n<tr><th>{0}</th><th>loop</th><th>function</th><th>verdict</th>"
                   "<th>pattern or obstacle</th><th></th></tr>\n{1}</table>\n",
                   basisOf(report), rows);
  }

  std::string defects() const {
    std::string rows;
    for (const Diagnostic &each : report.diagnostics)
      if (each.span.file && each.severity != Severity::Remark)
        rows += formatv(
            "<tr><td>{0}</td><td><span class=\"tag {1}\">{2}</span></td><td>{3}</td></tr>\n",
            linkTo(each.span), toneOf(each), each.id, escaped(each.message));
    return rows.empty() ? "" : "<table>\n" + rows + "</table>\n";
  }

  std::string wavefronts() const {
    std::string html;
    for (const LoopSummary &loop : report.loops)
      if (loop.fronts)
        html +=
            formatv("<figure>{0}<figcaption>{1}: the iterations with one value of "
                    "<code>{2}</code> run together. Arrows lead to an iteration from those that "
                    "it needs.</figcaption></figure>\n",
                    pictureOf(*loop.fronts), linkTo(loop.keyword), escaped(loop.fronts->front));
    return html;
  }

  std::string sources() const {
    std::string html;
    for (auto [number, entry] : llvm::enumerate(llvm::make_second_range(files))) {
      html += formatv("<details{0}><summary>{1}</summary><div class=\"source\">\n",
                      files.size() <= MostOpenFiles ? " open" : "", escaped(entry.file->name));
      StringRef text = entry.file->text;
      text.consume_front(ByteOrderMark);
      unsigned line = 0;
      for (StringRef code : llvm::split(text, '\n')) {
        if (++line, code.data() != text.end())
          html += formatv("<div class=\"line\" id=\"f{0}-{1}\" data-line=\"{1}\">{2}</div>\n",
                          number, line, escaped(code));
        for (auto [at, end] = entry.remarks.equal_range(line); at != end; ++at)
          html += remarkOf(*at->second);
      }
      html += "</div></details>\n";
    }
    return html;
  }

  const Report &report;
  const Extras &extras;
  llvm::MapVector<StringRef, File> files; ///< By path.
  std::set<std::string> parallelIds;
  std::string contents, body;
};

} // namespace

std::string toHtml(const Report &report, const Extras &extras) {
  return Page(report, extras).html();
}

} // namespace pwadvise::report
