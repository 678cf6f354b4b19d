#include "validate/CheckList.h"

#include "validate/Manifest.h"
#include "validate/Stop.h"

#include <nlohmann/json.hpp>

using Json = nlohmann::json;

namespace pwadvise::validate {
namespace {

Path listIn(const Path &bundle) { return bundle / entry::checks / "list.json"; }

} // namespace

Path programOf(Check check) { return Path(entry::checks) / nameOf(check); }

void writeCheckList(const CheckList &list, const Path &bundle) {
  Json json = {
      {"regions", Json::array()}, {"obstacles", Json::object()}, {"cuda-kernels", list.hasKernels}};
  for (const Region &region : list.regions)
    json["regions"].push_back({{"file", region.file},
                               {"line", region.line},
                               {"new-lines", {region.firstNewLine, region.lastNewLine}},
                               {"obstacle", region.obstacle},
                               {"omitted", region.omitted},
                               {"inner-threads", region.hasInnerThreads}});
  for (const auto &[check, why] : list.obstacles) json["obstacles"][nameOf(check)] = why;
  writeFile(listIn(bundle), json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

std::optional<CheckList> readCheckList(const Path &bundle) try {
  if (!exists(listIn(bundle))) return std::nullopt;
  const Json json = Json::parse(readFile(listIn(bundle)));
  CheckList list{.hasKernels = json.value("cuda-kernels", false)};
  for (const Json &region : json.at("regions"))
    list.regions.push_back({region.at("file"), region.at("line"), region.at("new-lines").at(0),
                            region.at("new-lines").at(1), region.at("obstacle"),
                            region.at("omitted"), region.at("inner-threads")});
  for (std::size_t check = 0; check < checkNames.size(); check++)
    if (const std::string name = nameOf(Check(check)); json.at("obstacles").contains(name))
      list.obstacles[Check(check)] = json.at("obstacles").at(name);
  return list;
} catch (const Json::exception &) {
  throw Stop{Verdict::NotRun, listIn(bundle).string() + " is damaged"};
}

} // namespace pwadvise::validate
