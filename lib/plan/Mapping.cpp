#include "plan/Mapping.h"

namespace pwadvise::plan {
namespace {

struct Words {
  const char *name, *purpose;
};

/// In the order of `Mapping::form`.
constexpr std::array<Words, std::variant_size_v<decltype(Mapping::form)>> AllWords = {{
    {"flattening", "one counter for all points"},
    {"striding", "a few threads stride through all points"},
    {"lanes", "neighbouring threads share the inner loop"},
    {"team-bins", "each team fills bins of its own, as far as they go"},
    {"staging", "each team works on a copy of its elements, which it moves word by word"},
    {"partial-sums", "each warp sums a part of the inner loop"},
    {"grid", "a thread for each point"},
    {"register-tiling",
     "a block takes a square of points, whose operands it keeps in shared memory"},
}};

} // namespace

int64_t rowsOf(const Mapping &mapping) {
  if (const auto *strips = std::get_if<Strips>(&mapping.form)) return strips->rows;
  if (const auto *grid = std::get_if<Grid>(&mapping.form)) return grid->rows;
  const auto *strides = std::get_if<Strides>(&mapping.form);
  return strides ? strides->rows : 1;
}

const Bins *binsIn(const Mapping &mapping) {
  const auto *grid = std::get_if<Grid>(&mapping.form);
  return grid && grid->bins ? &*grid->bins : std::get_if<Bins>(&mapping.form);
}

std::vector<const Bins::Array *> storedBinsOf(const Mapping &mapping) {
  std::vector<const Bins::Array *> stored;
  if (const auto *bins = std::get_if<Bins>(&mapping.form))
    for (const Bins::Array &array : bins->arrays)
      if (!array.store.empty()) stored.push_back(&array);
  return stored;
}

const char *nameOf(const Mapping &mapping) {
  const auto *grid = std::get_if<Grid>(&mapping.form);
  return grid && grid->bins ? "team-bins" : AllWords.at(mapping.form.index()).name;
}

std::string purposeOf(const Mapping &mapping) {
  const auto *strips = std::get_if<Strips>(&mapping.form);
  if (strips && strips->rows > 1)
    return "each thread takes a column of " + std::to_string(strips->rows) + " points";
  return AllWords.at(mapping.form.index()).purpose;
}

} // namespace pwadvise::plan
