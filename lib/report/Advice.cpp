#include "report/Advice.h"

#include <array>

namespace pwadvise::report {
namespace {

struct Advice {
  std::string_view id;
  const char *text;
};

constexpr std::array General = {
    Advice{"recurrence", "put the new values in a second array, or split the part that depends on "
                         "them into a loop of its own"},
    Advice{"side-effect", "move that into a loop of its own"},
    Advice{"early-exit", "let every iteration run, and find the one that is wanted with a minimum"},
    Advice{"control-flow", "use 'if' and 'continue'"},
    Advice{"loop-form", "write the header as 'for (i = first; i < bound; i += step)'"},
    Advice{"unknown-call", "name the file that defines it, or put '/* pwadvise: assume pure */' "
                           "before its declaration if it only computes with numbers"},
    Advice{"unknown-subscript",
           "put '/* pwadvise: assume distinct(ARRAY) */' before the loop, if no two iterations do"},
    Advice{"unknown-pointer", "subscript one array"},
    Advice{"may-overlap",
           "declare the pointers 'restrict' or pass --assume-no-alias, if they never overlap"},
    Advice{"last-value", "use a variable of its own inside the loop"},
    Advice{"shared-variable",
           "declare it inside the loop, and pass it to the functions that use it"},
    Advice{"short-circuit", "use '&=' or '|=', if the operand is always safe"},
    Advice{"out-of-bounds", "subscript a pointer to the first element"},
    Advice{"strict-fp", "leave out --strict-fp"},
    Advice{"not-modelled", "move that out of the loop"},
    Advice{"too-complex", "split the loop"},
    Advice{"source-form", "write the loop out plainly"},
    Advice{"conditional-code", "move the '#if' or the macro outside the loop"},
    Advice{"unknown-range",
           "put '/* pwadvise: assume extent(ARRAY, COUNT) */' before the loop or its function"},
    Advice{"unmappable", "reach the data through a local pointer"},
    Advice{"device-support", "use --emit=omp"},
    Advice{"in-threads", "use --emit=omp"},
    Advice{"in-flight", "wait for the message first, or receive it into a buffer of its own"},
    Advice{"large-private", "make the array smaller, or give each iteration a row of a shared one"},
    Advice{"reduction-form", "write the update with '+=' or the like"},
};

} // namespace

std::string adviceOn(const Obstacle &obstacle) {
  if (!obstacle.advice.empty()) return obstacle.advice;
  for (const Advice &advice : General)
    if (advice.id == obstacle.id) return advice.text;
  return "";
}

} // namespace pwadvise::report
