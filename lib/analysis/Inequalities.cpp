#include "analysis/Inequalities.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>
#include <optional>

namespace pwadvise::analysis {
namespace {

Wide floorOf(Wide a, int64_t positive) {
  return positive == 1 ? a : a / positive - (a % positive < 0 ? 1 : 0);
}

/// `x * a + y * b`
Inequality combination(int64_t x, const Inequality &a, int64_t y, const Inequality &b) {
  Inequality sum = {x * a.constant + y * b.constant, a.coefficients, a.isEquation && b.isEquation};
  for (size_t at = 0; at < sum.coefficients.size(); ++at)
    sum.coefficients[at] = x * a.coefficients[at] + y * b.coefficients[at];
  return sum;
}

class Elimination {
public:
  Elimination(size_t width, int64_t &budget) : width(width), budget(budget) {}

  /// Tightens the row to the integers, and keeps it unless another says as much.
  void add(Inequality row) {
    row.coefficients.resize(width);
    isLost |= --budget < 0 || !row.isWithinLimits();
    if (isOver()) return;
    int64_t common = 0;
    for (int64_t coefficient : row.coefficients)
      if (coefficient != 0 && common != 1) common = std::gcd(common, coefficient);
    if (common == 0) {
      isRefuted |= !row.holdsAt({});
      return;
    }
    if (common > 1) {
      isRefuted |= row.isEquation && row.constant % common != 0;
      for (int64_t &coefficient : row.coefficients) coefficient /= common;
      row.constant = floorOf(row.constant, common);
    }
    auto alike = llvm::find_if(rows, [&](const Inequality &other) {
      return !row.isEquation && !other.isEquation && other.coefficients == row.coefficients;
    });
    if (alike == rows.end())
      rows.push_back(std::move(row));
    else
      alike->constant = std::min(alike->constant, row.constant);
  }

  Solubility run(std::vector<Wide> &point) {
    while (!rows.empty() && !isOver())
      if (!useEquation()) eliminate(cheapestColumn());
    if (isOver()) return isRefuted ? Solubility::None : Solubility::Unknown;
    std::ranges::fill(point, 0);
    for (const Step &step : llvm::reverse(steps))
      if (!choose(step, point)) return Solubility::Unknown;
    return Solubility::Found;
  }

private:
  /// An unknown, and the rows that it was in when it was taken out.
  struct Step {
    size_t column;
    std::vector<Inequality> rows;
  };

  bool isOver() const { return isRefuted || isLost; }

  const Step &takeOut(size_t column) {
    auto taken = std::partition(rows.begin(), rows.end(), [&](const Inequality &row) {
      return row.coefficients[column] == 0;
    });
    steps.push_back(
        {column, {std::make_move_iterator(taken), std::make_move_iterator(rows.end())}});
    rows.erase(taken, rows.end());
    return steps.back();
  }

  /// Solves an equation for the unknown with the least coefficient, if there is an equation.
  bool useEquation() {
    const Inequality *best = nullptr;
    size_t column = 0;
    for (const Inequality &row : rows)
      for (size_t at = 0; row.isEquation && at < width; ++at)
        if (int64_t own = std::abs(row.coefficients[at]);
            own != 0 && (!best || own < std::abs(best->coefficients[column])))
          best = &row, column = at;
    if (!best) return false;
    const Inequality equation = *best;
    const int64_t pivot = equation.coefficients[column], sign = pivot < 0 ? -1 : 1;
    for (const Inequality &row : takeOut(column).rows)
      add(combination(sign * pivot, row, -sign * row.coefficients[column], equation));
    return true;
  }

  /// Prefers one that loses no knowledge of the integers: all its bounds on one side are unscaled.
  size_t cheapestColumn() const {
    std::optional<std::tuple<bool, int64_t, size_t>> best;
    for (size_t at = 0; at < width; ++at) {
      int64_t below = 0, above = 0, most = 0, least = 0;
      for (const Inequality &row : rows) {
        const int64_t own = row.coefficients[at];
        below += own > 0, above += own < 0;
        most = std::max(most, own), least = std::min(least, own);
      }
      std::tuple cost(most > 1 && least < -1, below * above - below - above, at);
      if (below + above > 0 && (!best || cost < *best)) best = cost;
    }
    return best ? std::get<2>(*best) : 0;
  }

  void eliminate(size_t column) {
    const Step &step = takeOut(column);
    for (const Inequality &lower : step.rows)
      for (const Inequality &upper : step.rows)
        if (lower.coefficients[column] > 0 && upper.coefficients[column] < 0 && !isOver())
          add(combination(-upper.coefficients[column], lower, lower.coefficients[column], upper));
  }

  /// Gives the unknown the value nearest to zero that its rows allow, if they allow an integer.
  static bool choose(const Step &step, std::vector<Wide> &point) {
    Wide least = -Inequality::LargestValue, most = Inequality::LargestValue;
    for (const Inequality &row : step.rows) {
      const int64_t own = row.coefficients[step.column];
      const Wide rest = row.valueAt(point);
      if (own > 0) least = std::max(least, -floorOf(rest, own));
      if (own < 0) most = std::min(most, floorOf(rest, -own));
      if (row.isEquation && own > 0) most = std::min(most, floorOf(-rest, own));
      if (row.isEquation && own < 0) least = std::max(least, -floorOf(-rest, -own));
    }
    if (least <= most) point[step.column] = std::clamp<Wide>(0, least, most);
    return least <= most;
  }

  const size_t width;
  int64_t &budget;
  std::vector<Inequality> rows;
  std::vector<Step> steps;
  bool isRefuted = false, isLost = false;
};

} // namespace

bool Inequality::isWithinLimits() const {
  return -LargestValue <= constant && constant <= LargestValue &&
         llvm::all_of(coefficients,
                      [](int64_t own) { return std::abs(own) <= LargestCoefficient; });
}

Wide Inequality::valueAt(llvm::ArrayRef<Wide> point) const {
  Wide sum = constant;
  for (auto [coefficient, value] : llvm::zip(coefficients, point)) sum += coefficient * value;
  return sum;
}

bool Inequality::holdsAt(llvm::ArrayRef<Wide> point) const {
  return isEquation ? valueAt(point) == 0 : valueAt(point) >= 0;
}

Solubility solve(std::vector<Inequality> rows, std::vector<Wide> &point, int64_t &budget) {
  Elimination elimination(point.size(), budget);
  for (Inequality &row : rows) elimination.add(std::move(row));
  return elimination.run(point);
}

} // namespace pwadvise::analysis
