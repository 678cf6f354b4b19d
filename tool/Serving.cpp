#include "tool/Serving.h"

#include "lsp/Server.h"
#include "model/Limits.h"
#include "tool/Checking.h"
#include "tool/Help.h"

#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::tool {
namespace {

/// Some of the files that include a header say what it means. Only an edit must suit them all.
void keepFewInputs(frontend::Project &project) {
  constexpr size_t MostInputs = 2;
  for (; project.inputs.size() > MostInputs; project.inputs.pop_back())
    project.others.push_back(project.inputs.back().name);
}

bool mayHaveDirectives(llvm::StringRef text) {
  return (text.contains("pragma") || text.contains("_Pragma")) &&
         (hasWord(text, "omp") || hasWord(text, "acc"));
}

/// The options are read each time, since the configuration and the database may have changed.
llvm::Expected<lsp::Analysis> analyse(const std::vector<std::string> &words,
                                      const lsp::Question &question) {
  const std::string &text = question.texts.at(question.path);
  if (text.size() > limits::FileMiB << 20)
    return failure(llvm::formatv("the file is larger than the limit of {0} MiB", limits::FileMiB));
  llvm::Expected<Options> options = parseOptions(words, question.path);
  if (!options) return options.takeError();
  frontend::Project &project = options->project;
  project.texts = question.texts;
  project.ownsHeader = [&](const std::string &path) { return path == question.path; };
  if (!question.target) keepFewInputs(project);
  Recipe recipe;
  if (question.target) {
    recipe.plan = options->planFor(*question.target);
    recipe.plan->weighsCost &= !question.isAtAnyCost;
  }

  auto attempts = std::make_shared<std::array<Attempt, 2>>();
  auto &[loops, directives] = *attempts;
  auto choose = [&](restructure::Version &version) {
    for (const Stmt *loop : loopsOf(*version.program))
      if (loop->keyword.file->path == question.path &&
          (!question.selects || question.selects(*loop)))
        version.loops.push_back(loop);
    return llvm::Error::success();
  };
  if (llvm::Error error = attempt(recipe, *options, project, choose).moveInto(loops)) return error;
  lsp::Analysis analysis{loops.report, loops.isWhole() ? loops.edits() : std::vector<Edit>(),
                         attempts};
  for (const Rewrite &rewrite : loops.rewrites) {
    if (!rewrite.companion) continue;
    const std::string path = companionPathOf(rewrite, rewrite.file->path);
    if (llvm::Error error = checkReplaceable(path, rewrite)) return error;
    analysis.newFiles[path] = rewrite.companion->text;
  }
  if (question.checksDirectives && loops.isWhole() && mayHaveDirectives(text)) {
    if (llvm::Error error = checkDirectives(*options).moveInto(directives)) return error;
    llvm::copy_if(directives.report.diagnostics, std::back_inserter(analysis.report.diagnostics),
                  [](const Diagnostic &each) { return each.id != "bad-annotation"; });
  }
  report::keepWanted(analysis.report.diagnostics, options->shown);
  return analysis;
}

} // namespace

int serve(const std::vector<std::string> &words) {
  return lsp::serve([&](const lsp::Question &question) { return analyse(words, question); },
                    version());
}

} // namespace pwadvise::tool
