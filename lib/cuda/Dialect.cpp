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

/// CUDA overloads the functions of <math.h>, so `sqrt` of a `float` would lose precision.
Lines mathFor(const Slice &slice, const std::vector<const plan::Kernel *> &kernels) {
  std::map<std::string, std::set<std::string>> overloads;
  std::set<std::string> converting;
  auto note = [&](const Expr &call) {
    if (!call.callee || call.callee->body || !call.callee->library || call.operands.empty() ||
        !call.callee->library->runsOnDevices || call.type->isClass ||
        call.operands[0]->type->isClass)
      return;
    const std::string &name = call.callee->name;
    Lines parameters, arguments;
    for (const Expr *argument : call.operands) {
      arguments.emplace_back(1, char('a' + arguments.size()));
      parameters.push_back(argument->type->identity + " " + arguments.back());
      if (withoutImplicitConversions(*argument).type->identity != argument->type->identity)
        converting.insert(name);
    }
    overloads[name].insert(formatv("__device__ inline {0} {1}({2}) {{ return ::{1}({3}); }",
                                   call.type->identity, name, llvm::join(parameters, ", "),
                                   llvm::join(arguments, ", ")));
  };
  for (const plan::Kernel *kernel : kernels)
    for (const Stmt *code : codeRunBy(kernel->loop())) forEachExpr(*code, note);
  Lines lines;
  for (const std::string &name : converting)
    if (slice.words.contains(name) && name != "min" && name != "max" && !name.starts_with("__") &&
        !name.starts_with("is") && (!name.ends_with('f') || name == "erf"))
      llvm::append_range(lines, overloads[name]);
  return lines;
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

Lines adaptersFor(const Slice &slice, const std::vector<const plan::Kernel *> &kernels) {
  Lines lines = slice.words.contains("std") ? standardLibraryFor(slice) : Lines();
  llvm::append_range(lines, mathFor(slice, kernels));
  for (auto [builtin, own] :
       {std::pair{"popcount", "popc"}, {"popcountl", "popcll"}, {"popcountll", "popcll"}})
    if (slice.words.contains(std::string("__builtin_") + builtin))
      lines.push_back(formatv("#define __builtin_{0} __{1}", builtin, own));
  if (!kernels.front()->loop().span.file->isCxx) {
    for (auto [word, meaning] : CWords)
      if (slice.words.contains(word))
        lines.push_back(StringRef(formatv("#define {0} {1}", word, meaning).str()).rtrim().str());
    for (StringRef word : llvm::split(CxxKeywords, ' '))
      if (slice.words.contains(word.str())) lines.push_back(formatv("#define {0} {0}_", word));
  }
  if (!lines.empty())
    lines.insert(lines.begin(), "/* These give names the meanings that they have on the host. */");
  return lines;
}

} // namespace pwadvise::cuda
