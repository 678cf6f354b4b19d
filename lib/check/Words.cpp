#include "check/Words.h"

namespace pwadvise::check {

using namespace analysis;

const Variable *leadingVariableOf(const Expr &place) {
  if (place.is(Expr::Kind::Variable) || place.operands.empty()) return place.variable;
  return leadingVariableOf(place[0]);
}

std::string nameOf(const Access &access) {
  const Expr *part = access.place;
  // A member that is an array or a pointer has more to its name than the variable.
  while (part->is(Expr::Kind::Element) && !part->accessor && !part->operands.empty()) {
    const Expr &pointer = (*part)[0];
    if (!pointer.is(Expr::Kind::Load) && !pointer.is(Expr::Kind::Decay)) break;
    part = pointer.operands[0];
    if (part->field && part->field->ownsTarget) part = part->operands[0];
  }
  const Variable *variable = leadingVariableOf(*part);
  return quote(part->is(Expr::Kind::Member) || part->accessor || !variable ? spellingOf(*part)
                                                                           : variable->name);
}

void addNotes(std::vector<Note> &notes, const Access &access, const std::string &more) {
  const char *verb = access.kind == Access::Kind::Combined ? " gets the construct's result here"
                     : access.isEnd                        ? " may be used by this call"
                     : access.isWrite                      ? " is written here"
                                                           : " is read here";
  notes.push_back({access.place->span, quote(spellingOf(*access.place)) + verb + more});
  if (access.call)
    notes.push_back({access.call->span, "in this call of " + quote(access.call->callee->name)});
}

std::string nameOf(const Section &section) {
  if (section.item) return quote(section.item->name);
  return nameOf(Access{.place = section.name});
}

Span placeOf(const Section &section) {
  return section.item ? section.item->span : section.construct->directive->words;
}

Span placeOf(const Copy &copy, const Directive &directive) {
  return copy.item ? copy.item->span : directive.words;
}

std::string nameOf(const Copy &copy) {
  return copy.item ? quote(copy.item->name) : nameOf(Access{.place = copy.name});
}

bool isInText(const Access &access, const Directive &directive) {
  return directive.statement && directive.statement->span.contains(access.place->span);
}

} // namespace pwadvise::check
