#include "check/Checks.h"
#include "check/Origin.h"
#include "check/Words.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

void remarkOnGaps(const Subject &subject, const Construct &construct) {
  const Execution &execution = subject.execution;
  const Directive &directive = *construct.directive;
  if (directive.has(Leaf::Ordered) && (directive.find("depend") || directive.find("doacross")))
    subject.remark(directive.words, "the iterations that it names are taken to be the right ones");
  if (directive.isOnLoop() && construct.loops.empty() && !construct.reached.isFalse())
    subject.remark(directive.words, "no loop follows it");
  if (teamsOf(execution, construct).empty()) return;
  if (usesOtherLocks(execution, construct))
    return subject.remark(directive.words, "it uses a mutex that is not OpenMP's");

  for (const Event &event : execution.eventsOf(construct))
    if (event.kind == Event::Kind::Unseen || event.kind == Event::Kind::Lost)
      return subject.remark(directive.words, event.reason, {{event.span, "here"}});
  if (llvm::any_of(subject.found, [&](const Diagnostic &known) {
        return known.id == "race-private" && directive.span.contains(known.span);
      }))
    return;
  for (const Access &access : execution.accessesOf(construct))
    if (access.isWrite && !access.isEnd && !execution.isIdentified(access.base) &&
        access.base.pointer->depth > construct.around->depth)
      return subject.remark(directive.words, "what " + nameOf(access) + " points to is not known",
                            {{access.place->span, "it is written here"}});
}

void remarkOnGaps(const Subject &subject, const Traffic &traffic) {
  for (const Note &gap : traffic.gaps)
    subject.remark(gap.span, "data on the device is not followed from here on, as " + gap.message);
}

} // namespace pwadvise::check
