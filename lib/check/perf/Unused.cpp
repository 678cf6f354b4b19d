// perf-unused: data is mapped, and no kernel uses it.

#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

void checkUnusedMappings(const Subject &subject, const Traffic &traffic) {
  std::map<const Item *, const Section *> unused;
  for (const Stay &stay : traffic.stays) {
    const Section *section = stay.opened;
    if (!section || !section->item) continue;
    // A kernel that is skipped on this path, or that has its own copy of a scalar, still names it.
    const bool isNamed = llvm::any_of(subject.execution.nest.accesses, [&](const Access &access) {
      const Construct *owner = subject.execution.ownerOf(access);
      return owner && owner->kernel() &&
             (section->construct->contains(owner) || section->construct->has(Leaf::EnterData)) &&
             (access.base == stay.base ||
              (stay.base.object && access.base.object == stay.base.object) ||
              !subject.execution.isIdentified(access.base));
    });
    auto [known, isNew] = unused.try_emplace(section->item, section);
    if (!stay.used.empty() || isNamed || stay.isObscure || stay.isExchanged || !stay.closed)
      known->second = nullptr;
  }
  for (auto [item, section] : unused) {
    if (!section) continue;
    Diagnostic &defect =
        subject.report("perf-unused", /*isCertain=*/false, item->span,
                       nameOf(*section) + " is mapped, but nothing on the device uses it");
    const Directive &directive = *section->construct->directive;
    const bool isNamed = !item->variable || mentions(*directive.statement, *item->variable);
    if (directive.offloads() && !isNamed)
      Mending().remove(*section->clause, *item).offer(defect, "remove it");
  }
}

} // namespace pwadvise::check
