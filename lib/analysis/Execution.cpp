#include "analysis/Execution.h"

#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {

bool Copy::isTouchedBy(const Access &access) const {
  return access.base == own && llvm::none_of(llvm::zip(path, access.path), [](auto steps) {
           return areApart(std::get<0>(steps), std::get<1>(steps));
         });
}

bool Construct::contains(const Construct *other) const {
  while (other && other != this) other = other->parent;
  return other != nullptr;
}

const Construct *Construct::nearest(Leaf leaf) const {
  return has(leaf) ? this : parent ? parent->nearest(leaf) : nullptr;
}

const Construct *Construct::kernel() const {
  return device ? this : parent ? parent->kernel() : nullptr;
}

bool Execution::isIdentified(const Base &base) const {
  if (base.rows) return isIdentified(base.rows->table);
  return !base.isUnknown() || blocks.contains(base.pointer);
}

std::unique_ptr<Execution> execute(Context &context, const Stmt &stmt) {
  Lessons lessons;
  RowTables tables;
  for (;;) {
    Lessons before = lessons;
    auto execution = std::make_unique<Execution>();
    context.solver.renewBudget();
    Walker(context, stmt, lessons, tables).walk(*execution);
    if (lessons != before) continue;
    execution->nest.rows = std::move(tables.all);
    execution->owners.resize(execution->nest.accesses.size());
    for (const Construct &construct : execution->constructs)
      std::fill(execution->owners.begin() + static_cast<ptrdiff_t>(construct.first),
                execution->owners.begin() + static_cast<ptrdiff_t>(construct.end), &construct);
    return execution;
  }
}

} // namespace pwadvise::analysis
