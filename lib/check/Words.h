#pragma once

#include "analysis/Execution.h"

namespace pwadvise::check {

/// The variable that the text of a place begins with.
const Variable *leadingVariableOf(const Expr &place);
/// What a reader calls the memory that `access` is to, in quotes.
std::string nameOf(const analysis::Access &access);
/// `'a[i]' is read here`, with the call that leads there, if any.
void addNotes(std::vector<Note> &notes, const analysis::Access &access,
              const std::string &more = "");

/// The item of a section in quotes, or its variable if it is implicit.
std::string nameOf(const analysis::Section &section);
/// Where that is: the item, or else the directive.
Span placeOf(const analysis::Section &section);
Span placeOf(const analysis::Copy &copy, const Directive &directive);
std::string nameOf(const analysis::Copy &copy);

/// Whether `access` is in the text of the directive's statement, so that a clause would govern it.
bool isInText(const analysis::Access &access, const Directive &directive);

} // namespace pwadvise::check
