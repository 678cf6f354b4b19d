#include "validate/Findings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

#include <cstring>
#include <set>

using llvm::StringRef;

namespace pwadvise::validate {
namespace {

void merge(std::optional<PwadviseRegion> &all, PwadviseRegion one) {
  // A program that has gone wrong may have written anywhere.
  one.element[sizeof one.element - 1] = 0;
  for (char *number : {one.original, one.rewritten, one.precise})
    number[sizeof one.original - 1] = 0;
  const PwadviseRegion other = all.value_or(PwadviseRegion{});
  all = other.differences > 0 ? other : one;
  for (auto count : {&PwadviseRegion::entered, &PwadviseRegion::fellBack, &PwadviseRegion::launches,
                     &PwadviseRegion::bytesIn, &PwadviseRegion::bytesOut, &PwadviseRegion::compared,
                     &PwadviseRegion::numbers})
    (*all).*count = one.*count + other.*count;
  all->leeway = one.leeway | other.leeway;
  all->tolerance = std::max(one.tolerance, other.tolerance);
  all->largestDifference = std::max(one.largestDifference, other.largestDifference);
  const PwadviseRegion &worse = one.sumDifference > other.sumDifference ? one : other;
  all->terms = worse.terms;
  for (auto part : {&PwadviseRegion::sumDifference, &PwadviseRegion::originalError,
                    &PwadviseRegion::rewrittenError})
    (*all).*part = worse.*part;
}

/// `line` is one of the rewritten file, which was compiled in some other folder.
Region *regionAt(std::vector<Region> &regions, StringRef file, StringRef line) {
  unsigned number = 0;
  if (line.getAsInteger(10, number)) return nullptr;
  auto found = llvm::find_if(regions, [&](const Region &region) {
    return (file.empty() || Path(region.file).filename() == Path(file.str()).filename()) &&
           region.firstNewLine <= number && number <= region.lastNewLine;
  });
  return found == regions.end() ? nullptr : &*found;
}

/// A line of the rewritten text means little to one who has not got it.
std::string inLoop(const Region *region, std::string text) {
  return region ? region->place() + ": " + text : std::move(text);
}

} // namespace

std::vector<std::string> filesOf(Check check, const Path &findings) {
  std::set<Path> paths;
  for (const auto &entry : std::filesystem::directory_iterator(findings))
    if (entry.path().filename().string().starts_with(nameOf(check) + "."))
      paths.insert(entry.path());
  std::vector<std::string> texts;
  std::ranges::transform(paths, std::back_inserter(texts), readFile);
  return texts;
}

bool readRecords(const Path &findings, Depth &depth) {
  for (const std::string &bytes : filesOf(Check::Regions, findings)) {
    std::vector<PwadviseRegion> records(depth.regions.size() + 1);
    if (bytes.size() != records.size() * sizeof(PwadviseRegion)) continue;
    std::memcpy(records.data(), bytes.data(), bytes.size());
    merge(depth.outside, records.front());
    for (auto [region, record] : llvm::zip(depth.regions, llvm::drop_begin(records)))
      merge(region.record, record);
  }
  return depth.outside.has_value();
}

std::vector<Fault> readRaces(const Path &findings, std::vector<Region> &regions) {
  const llvm::Regex frame("^ +#[0-9]+ .* ([^ ]+\\.[a-zA-Z+]+):([0-9]+)"),
      global("Location is global '([^']+)'");
  std::vector<Fault> faults;
  for (const std::string &log : filesOf(Check::Races, findings))
    for (StringRef report : llvm::split(log, "==================\n")) {
      if (!report.starts_with("WARNING: ThreadSanitizer: data race")) continue;
      Fault fault = {.log = report.split("\n  Thread T").first.str()};
      llvm::SmallVector<StringRef> groups;
      std::string first;
      // The stacks of the two accesses come before those of allocations and threads.
      for (StringRef line : llvm::split(StringRef(fault.log).split("  Location is").first, '\n')) {
        if (fault.region || !frame.match(line, &groups)) continue;
        fault.region = regionAt(regions, groups[1], groups[2]);
        if (first.empty())
          first = llvm::formatv(", at line {0} of the rewritten {1}", groups[2],
                                Path(groups[1].str()).filename().string());
      }
      const std::string what = global.match(report, &groups)          ? "'" + groups[1].str() + "'"
                               : report.contains("Location is stack") ? "a local variable"
                                                                      : "an element";
      fault.description =
          inLoop(fault.region, llvm::formatv("threads race for {0}{1}", what, first).str());
      faults.push_back(std::move(fault));
    }
  return faults;
}

std::vector<Fault> readTrespasses(const Path &findings, std::vector<Region> &regions) {
  std::vector<Fault> faults;
  for (const std::string &text : filesOf(Check::Fence, findings)) {
    llvm::SmallVector<StringRef> lines, location;
    StringRef(text).split(lines, '\n');
    lines.resize(4);
    lines[3].split(location, ';');
    location.resize(4);
    const StringRef access = lines[0], side = lines[1],
                    name = lines[2].drop_until([](char c) { return c != ';'; }).split(';').first;
    const bool isNamed = !name.empty() && name != "unknown";
    const std::string what =
        side == "host"
            ? "the host's memory, which no clause maps" +
                  (isNamed ? "; the nearest pointer is '" + name.str() + "'" : "")
            : (side == "before" ? "before the start of " : "past the end of ") +
                  (isNamed ? "what is mapped of '" + name.str() + "'" : "a mapped section");
    Region *region = regionAt(regions, location[1], location[3]);
    faults.push_back({inLoop(region, llvm::formatv("the kernel {0} {1}", access, what)), region});
  }
  return faults;
}

std::vector<Fault> readInvalidAccesses(const Path &findings, std::vector<Region> &regions) {
  // Clang names a kernel after its line.
  const llvm::Regex invalid("Invalid __[a-z]+__ (read|write|atomic) of size [0-9]+"),
      kernel("at __omp_offloading_[^ ]*_l([0-9]+)");
  std::vector<Fault> faults;
  for (const std::string &log : filesOf(Check::Sanitizer, findings)) {
    llvm::SmallVector<StringRef> groups, line;
    if (!invalid.match(log, &groups)) continue;
    const bool isInOneFile = llvm::all_equal(llvm::map_range(regions, std::mem_fn(&Region::file)));
    Region *region =
        isInOneFile && kernel.match(log, &line) ? regionAt(regions, "", line[1]) : nullptr;
    faults.push_back({inLoop(region, "a kernel makes an invalid " + groups[1].str()), region, log});
  }
  return faults;
}

} // namespace pwadvise::validate
