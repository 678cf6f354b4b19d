#include "restructure/History.h"

#include "emit/Edit.h"

namespace pwadvise::restructure {

const SourceFile *fileAt(const std::string &path, const Program &program) {
  auto found = std::ranges::find(program.files, path, &SourceFile::path);
  return found == program.files.end() ? nullptr : &*found;
}

History::Byte History::byteAt(const SourceFile &file, unsigned offset) const {
  if (auto changed = files.find(file.path); changed != files.end())
    return changed->second.bytes[offset];
  return {{counterpartOf(file, *original), offset, offset + 1, true}};
}

Span History::originOf(Span span) const {
  if (!span.file || span.file == counterpartOf(*span.file, *original)) return span;
  Span origin = byteAt(*span.file, span.begin).origin;
  origin.end = span.begin == span.end
                   ? origin.begin
                   : std::max(origin.end, byteAt(*span.file, span.end - 1).origin.end);
  return origin;
}

std::vector<const History::Step *> History::writersOf(const Stmt &loop) const {
  std::vector<const Step *> writers;
  for (const Step *step = byteAt(*loop.keyword.file, loop.keyword.begin).step; step;
       step = step->parent)
    writers.push_back(step);
  return writers;
}

std::vector<const History::Step *> History::outermostWritersOf(const Stmt &loop) const {
  std::vector<const Step *> writers = writersOf(loop);
  if (writers.empty() || !originOf(loop.keyword).exact) return {};
  if (const Stmt *outer = enclosingLoop(loop))
    for (const Step *step : writersOf(*outer)) std::erase(writers, step);
  return writers;
}

std::string History::keyOf(const Stmt &loop) const {
  return loop.keyword.file->path + ":" + std::to_string(originOf(loop.keyword).begin) + ":" +
         std::string(loop.span.text());
}

std::vector<Edit> History::editsOf(const SourceFile &file) const {
  auto changed = files.find(file.path);
  return changed == files.end() ? std::vector<Edit>() : changed->second.edits;
}

std::vector<const History::Step *> History::record(const std::vector<Replacement> &replacements) {
  std::map<const SourceFile *, Batch> batches;
  std::vector<const Step *> made;
  for (const Replacement &each : replacements) {
    const Stmt &loop = *each.loop;
    const Change &change = each.change;
    Step &step = steps.emplace_back(Step{byteAt(*loop.span.file, loop.span.begin).step,
                                         keyOf(loop),
                                         change.transforms,
                                         {},
                                         change.purpose,
                                         !directlyNestedLoops(loop).empty()});
    for (const Stmt *changed : change.loops) step.keywords.push_back(originOf(changed->keyword));
    made.push_back(&step);
    Batch &batch = batches[loop.span.file];
    if (each.support && !std::exchange(batch.hasSupport, true))
      batch.edits.push_back(*each.support);
    batch.edits.push_back({loop.span, each.text});
    batch.sources[loop.span.begin] = {&each, &step};
  }
  for (const auto &[file, batch] : batches) apply(*file, batch);
  return made;
}

void History::apply(const SourceFile &file, const Batch &batch) {
  size_t most = file.text.size() + 1;
  for (const Edit &edit : batch.edits) most += edit.text.size();
  std::vector<Byte> bytes;
  bytes.reserve(most);
  unsigned done = 0;
  for (const Edit &edit : emit::inOrder(batch.edits)) {
    for (; done < edit.span.begin; ++done) bytes.push_back(byteAt(file, done));
    done = edit.span.end;
    auto source = batch.sources.find(edit.span.begin);
    Byte fresh{originOf(edit.span),
               source == batch.sources.end() ? nullptr : source->second.second};
    fresh.origin.exact = false;
    size_t start = bytes.size();
    bytes.resize(start + edit.text.size(), fresh);
    if (!fresh.step) continue;
    for (const auto &[offset, copied] : source->second.first->copies)
      for (unsigned at = copied.begin; at < copied.end; ++at)
        bytes[start + offset + at - copied.begin].origin = byteAt(file, at).origin;
  }
  for (; done <= file.text.size(); ++done) bytes.push_back(byteAt(file, done));
  files[file.path] = {emit::composed(*counterpartOf(file, *original), editsOf(file), batch.edits),
                      std::move(bytes)};
}

} // namespace pwadvise::restructure
