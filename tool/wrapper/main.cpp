// pwadvise-cc: what a project's build calls in place of its compiler. See validate/Wrapper.h.

#include "validate/Parcel.h"
#include "validate/Wrapper.h"

#include <llvm/Support/raw_ostream.h>

#include <unistd.h>

using namespace pwadvise::validate;

int main(int argc, char **argv) try {
  if (valueOf(wrappingVariable).empty()) {
    llvm::errs() << "pwadvise-cc: " << wrappingVariable
                 << " is not set; the build must pass its environment on to the compiler\n";
    return EXIT_FAILURE;
  }
  const auto wrapping = readParcel<Wrapping>(valueOf(wrappingVariable));
  std::vector<std::string> call =
      wrapCall(wrapping, Path(argv[0]).filename(), {argv + 1, argv + argc});
  // The compiler calls others of its kind, which must be the real ones.
  setenv("PATH", wrapping.searchPath.c_str(), /*replace=*/1);
  execv(call.front().c_str(), pointersTo(call).data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + call.front());
} catch (const std::system_error &error) {
  llvm::errs() << "pwadvise-cc: " << error.what() << "\n";
  return EXIT_FAILURE;
}
