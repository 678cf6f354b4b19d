#include "cuda/Dialect.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::cuda {
namespace {

using emit::Lines;
using llvm::formatv;
using llvm::StringRef;

/// They are fit for C++, and the helpers do not include them.
constexpr StringRef Headers =
    "assert.h cassert float.h cfloat limits.h climits stdint.h cstdint inttypes.h cinttypes math.h "
    "cmath stddef.h cstddef sys/param.h sys/types.h numbers span string type_traits";

constexpr StringRef CxxKeywords =
    "class new delete this template typename operator private protected public "
    "virtual friend try catch throw explicit export mutable concept requires typeid";

constexpr std::pair<const char *, const char *> CWords[] = {{"restrict", "__restrict__"},
                                                            {"_Bool", "bool"},
                                                            {"register", ""},
                                                            {"__auto_type", "auto"},
                                                            {"typeof", "__typeof__"},
                                                            {"_Alignas", "alignas"},
                                                            {"_Alignof", "alignof"},
                                                            {"_Static_assert", "static_assert"}};

constexpr const char *Extremum =
    R"(template <class T> __host__ __device__ constexpr T {0}(T a, T b) {{ return {1} ? b : a; }
template <class T> __host__ __device__ constexpr T {0}(initializer_list<T> all) {{
  T best = *all.begin();
  for (T each : all) best = {0}(best, each);
  return best;
})";

/// Library functions that a device lacks are given, and CUDA's classes stand for the library's.
Lines standardLibraryFor(const Slice &slice) {
  Lines lines;
  if (slice.words.contains("min")) lines.push_back(formatv(Extremum, "min", "b < a"));
  if (slice.words.contains("max")) lines.push_back(formatv(Extremum, "max", "a < b"));
  if (slice.words.contains("swap"))
    lines.emplace_back(
        "template <class T> __device__ void swap(T &a, T &b) { T old = a; a = b, b = old; }");
  for (const char *name : {"array", "numeric_limits", "complex"})
    if (slice.words.contains(name)) lines.push_back(formatv("using ::cuda::std::{0};", name));
  for (const char *name : {"real", "imag", "conj", "norm"})
    if (slice.words.contains("complex") && slice.words.contains(name))
      lines.push_back(formatv("using ::cuda::std::{0};", name));
  if (lines.empty()) return lines;
  lines.insert(lines.begin(), {"namespace std {", "using namespace ::std;"});
  lines.emplace_back("} // namespace std");
  return lines;
}

/// CUDA has more overloads of the functions of <math.h> than the host may have, so `sqrt` of a
/// `float` would lose precision. And a function of the user's hides them all.
class MathAdapter {
public:
  void note(const Expr &call) {
    if (!call.callee || call.callee->body || !call.callee->library || call.operands.empty() ||
        !call.callee->library->runsOnDevices || call.type->isClass ||
        call.operands[0]->type->isClass || call.span.text().starts_with("std::"))
      return;
    Lines given, taken;
    for (const Expr *argument : call.operands) {
      given.push_back(withoutImplicitConversions(*argument).type->identity);
      taken.push_back(argument->type->identity);
    }
    Calls &calls = byName[call.callee->name];
    calls.results[taken] = call.type->identity;
    if (given != taken) calls.converted.insert(given);
  }

  void addTo(Adapters &adapters, const Slice &slice) const {
    for (const auto &[name, calls] : byName) {
      const bool isPlain = name != "min" && name != "max" && !name.starts_with("__") &&
                           !name.starts_with("is"),
                 hasOverloads = !name.ends_with('f') || name == "erf",
                 wouldDiffer =
                     slice.globals.contains(name) || (hasOverloads && !calls.converted.empty());
      if (!isPlain || !wouldDiffer || !slice.words.contains(name)) continue;
      adapters.declared.insert(name);
      for (const auto &[types, result] : calls.results) {
        Lines parameters, arguments;
        for (const std::string &type : types)
          parameters.push_back(type + " " +
                               arguments.emplace_back(1, char('a' + arguments.size())));
        adapters.lines.push_back(formatv("__device__ inline {0} {1}({2}) {{ return ::{1}({3}); }",
                                         result, name, llvm::join(parameters, ", "),
                                         llvm::join(arguments, ", ")));
        if (calls.converted.contains(types))
          adapters.lines.push_back("#error " + name + " means two functions, in different scopes");
      }
    }
  }

private:
  struct Calls {
    std::map<Lines, std::string> results; ///< By the types of the parameters.
    std::set<Lines> converted;            ///< The types of arguments that were not those.
  };
  std::map<std::string, Calls> byName;
};

void addMacrosForC(Lines &lines, const Slice &slice) {
  for (auto [word, meaning] : CWords)
    if (slice.words.contains(word))
      lines.push_back(llvm::join_items("", "#define ", word, *meaning ? " " : "", meaning));
  for (StringRef word : llvm::split(CxxKeywords, ' '))
    if (slice.words.contains(word.str())) lines.push_back(formatv("#define {0} {0}_", word));
  for (const char *word : {"bool", "true", "false"})
    if (slice.globals.contains(word)) lines.push_back(formatv("#define {0} {0}_", word));
}

} // namespace

Lines includesFor(const Slice &slice) {
  Lines lines;
  for (StringRef name : llvm::split(Headers, ' '))
    if (slice.libraries.contains("<" + name.str() + ">"))
      lines.push_back("#include <" + name.str() + ">");
  for (auto [word, header] :
       {std::pair{"array", "array"}, {"numeric_limits", "limits"}, {"complex", "complex"}})
    if (slice.words.contains("std") && slice.words.contains(word))
      lines.push_back(formatv("#include <cuda/std/{0}>", header));
  return lines;
}

Adapters adaptersFor(const Slice &slice, const std::vector<const plan::Kernel *> &kernels) {
  Adapters adapters{slice.words.contains("std") ? standardLibraryFor(slice) : Lines(),
                    slice.globals};
  Lines &lines = adapters.lines;
  if (!lines.empty()) adapters.declared.insert("std");
  MathAdapter math;
  for (const plan::Kernel *kernel : kernels)
    for (const Stmt *code : codeRunBy(kernel->loop()))
      forEachExpr(*code, [&](const Expr &expr) { math.note(expr); });
  math.addTo(adapters, slice);
  for (auto [builtin, own] :
       {std::pair{"popcount", "popc"}, {"popcountl", "popcll"}, {"popcountll", "popcll"}})
    if (slice.words.contains(std::string("__builtin_") + builtin))
      lines.push_back(formatv("#define __builtin_{0} __{1}", builtin, own));
  if (!kernels.front()->loop().span.file->isCxx) addMacrosForC(lines, slice);
  if (!lines.empty())
    lines.insert(lines.begin(), "/* These give names the meanings that they have on the host. */");
  return adapters;
}

std::string requalified(std::string_view text, const std::set<std::string> &declared,
                        const std::string &space) {
  auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  std::string result(text);
  for (size_t at = result.find("::"); at != std::string::npos; at = result.find("::", at + 2)) {
    const char before = at == 0 ? ' ' : result[at - 1];
    if (isInName(before) || before == '>' || before == ')' ||
        !declared.contains(StringRef(result).substr(at + 2).take_while(isInName).str()))
      continue;
    result.insert(at, space);
    at += space.size();
  }
  return result;
}

} // namespace pwadvise::cuda
