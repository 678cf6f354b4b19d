#include "validate/Compilers.h"

#include "validate/Manifest.h"
#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

using Json = nlohmann::ordered_json;

namespace pwadvise::validate {
namespace {

[[noreturn]] void reject(const std::string &where, const std::string &complaint) {
  throw Stop{Verdict::NotRun, where + ": " + complaint};
}

/// Reads the fields of one object, and knows where in the table that is.
class Fields {
public:
  Fields(Json value, std::string where) : object(std::move(value)), where(std::move(where)) {
    if (!object.is_object()) reject(this->where, "expected an object");
  }

  template <typename T> void optional(const char *key, T &value) {
    if (!object.contains(key)) return;
    try {
      object[key].get_to(value);
    } catch (const Json::type_error &) {
      fail("'" + std::string(key) + "' must be " +
           (std::is_same_v<T, Flags> ? "a list of strings"
                                     : std::string("a ") + Json(T()).type_name()));
    }
    object.erase(key);
  }

  template <typename T> void required(const char *key, T &value) {
    optional(key, value);
    if (value.empty()) fail("'" + std::string(key) + "' is missing");
  }

  /// The members of the object under `key`, each read by `read`.
  template <typename T> void members(const char *key, std::vector<T> &values, auto read) {
    if (object.contains(key)) Fields(object[key], where + ": " + key).all(values, read);
    object.erase(key);
  }

  /// A member that is `like` an earlier one starts from a copy of that.
  template <typename T> void all(std::vector<T> &values, auto read) {
    Json earlier = Json::object();
    for (const auto &[name, member] : object.items()) {
      std::string like;
      Fields own(member, where + ": " + name);
      own.optional("like", like);
      if (!like.empty() && !earlier.contains(like)) own.fail("no '" + like + "' comes before it");
      Json whole = earlier.value(like, Json::object());
      whole.merge_patch(own.object);
      own.object = earlier[name] = whole;
      values.push_back(read(name, own));
      if (!own.object.empty()) own.fail("'" + own.object.begin().key() + "' is not a known field");
    }
  }

  [[noreturn]] void fail(const std::string &complaint) const { reject(where, complaint); }

private:
  Json object;
  std::string where;
};

Mode readMode(const std::string &, Fields &fields) {
  Mode mode;
  std::string place;
  fields.required("model", mode.model);
  if (!llvm::is_contained({"omp", "omp-target", "acc", "cuda"}, mode.model))
    fields.fail("'model' must be omp, omp-target, acc or cuda");
  fields.required("place", place);
  if (!placeNamed(place))
    fields.fail("'place' must be gpu, host-device, host-fallback or host-threads");
  mode.place = *placeNamed(place);
  fields.optional("needs", mode.needs);
  fields.required("flags", mode.flags);
  fields.optional("link", mode.link);
  fields.optional("link-c++", mode.linkCxx);
  fields.required("runtime", mode.runtime);
  fields.required("probe", mode.probe);
  fields.optional("libraries", mode.libraries);
  fields.optional("unfuse", mode.unfuse);
  fields.optional("unfuse-needs", mode.unfuseNeeds);
  return mode;
}

Part readPart(const std::string &name, Fields &fields) {
  Part part = {name};
  fields.required("file", part.file);
  fields.required("package", part.package);
  return part;
}

Compiler readCompiler(const std::string &name, Fields &fields) {
  Compiler compiler = {name};
  fields.required("family", compiler.family);
  fields.required("c", compiler.c);
  fields.required("c++", compiler.cxx);
  fields.optional("flags", compiler.flags);
  fields.optional("newest-gpu", compiler.newestGpu);
  fields.optional("cure", compiler.cure);
  fields.members("modes", compiler.modes, readMode);
  fields.members("parts", compiler.parts, readPart);
  return compiler;
}

Json parse(const Path &file) {
  try {
    return Json::parse(readFile(file), nullptr, /*allow_exceptions=*/true,
                       /*ignore_comments=*/true);
  } catch (const Json::exception &error) {
    reject(file, llvm::StringRef(error.what()).split("] ").second.str());
  }
}

} // namespace

std::vector<Compiler> readCompilers(const CompilerChoice &choice) {
  const Path builtIn = supportFile("compilers.json");
  Json table = parse(builtIn);
  if (!choice.table.empty()) table.merge_patch(parse(choice.table));
  std::vector<Compiler> compilers;
  Fields(table, choice.table.empty() ? builtIn.string() : choice.table)
      .all(compilers, readCompiler);
  if (choice.name.empty()) return compilers;

  std::vector<std::string> names;
  for (const Compiler &compiler : compilers) {
    if (compiler.name == choice.name) return {compiler};
    names.push_back(compiler.name);
  }
  throw Stop{Verdict::NotRun,
             "--compiler takes " + llvm::join(names, ", ") + ", not '" + choice.name + "'"};
}

Path supportFile(const std::string &name) {
  const Path prefix = canonical(Path("/proc/self/exe")).parent_path().parent_path();
  Path file = prefix / "lib" / "pwadvise" / name;
  if (!exists(file)) throw Stop{Verdict::NotRun, "a part of pwadvise is missing: " + file.string()};
  return file;
}

} // namespace pwadvise::validate
