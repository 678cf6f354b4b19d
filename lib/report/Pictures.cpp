#include "report/Pictures.h"

#include "model/Unicode.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace pwadvise::report {
namespace {

using llvm::formatv;

constexpr int Cell = 34, Margin = 26, Rows = 7, Columns = 12;

std::string svgOf(const char *kind, int width, int height, const std::string &label,
                  const std::string &content) {
  return formatv(R"(<svg class="{0}" viewBox="0 0 {1} {2}" width="{1}" role="img" )"
                 R"(aria-label="{3}">{4}</svg>)",
                 kind, width, height, escaped(label), content);
}

/// Points at one iteration from each that it needs, where their distance is a small constant.
std::string arrowsOf(const Fronts &fronts) {
  constexpr int Row = Rows / 2, Column = Columns / 2;
  std::string arrows;
  for (const std::vector<std::string> &distance : fronts.distances) {
    int down = 0, across = 0;
    if (llvm::StringRef(distance.end()[-2]).getAsInteger(10, down) ||
        llvm::StringRef(distance.back()).getAsInteger(10, across))
      continue;
    down *= fronts.directions.first, across *= fronts.directions.second;
    if ((down == 0 && across == 0) || std::abs(down) > Row || std::abs(across) >= Column) continue;
    const double angle = std::atan2(down, across), length = Cell * std::hypot(down, across);
    arrows += formatv(R"svg(<path class="needs" transform="translate({0} {1}) rotate({2:F0})" )svg"
                      R"(d="M{3:F0} 0H-9l-5-4m5 4l-5 4"/>)",
                      Margin + Cell * Column + Cell / 2, Margin + Cell * Row + Cell / 2,
                      angle * 180 / M_PI, 9 - length);
  }
  return arrows;
}

} // namespace

std::string escaped(std::string_view text) {
  std::string out;
  for (char c : asUtf8(text))
    if (llvm::StringRef("<>&\"'").contains(c))
      out += "&#" + std::to_string(c) + ";";
    else if (c == '\t' || c == '\n' || static_cast<unsigned char>(c) >= ' ')
      out += c;
    else if (c != '\r')
      out += "&#xFFFD;";
  return out;
}

std::string chartOf(const std::vector<Bar> &bars) {
  constexpr int Labels = 150, Longest = 440, Values = 150, Pitch = 30;
  const double most = std::ranges::max(bars, {}, &Bar::seconds).seconds;
  std::string content;
  for (auto [at, bar] : llvm::enumerate(bars)) {
    const double width = most > 0 ? std::max(1.0, Longest * bar.seconds / most) : 1;
    std::string value = formatv("{0:F3} s", bar.seconds);
    if (at > 0 && bar.seconds > 0)
      value += formatv(", {0:F2}x", bars.front().seconds / bar.seconds);
    content += formatv(R"svg(<g transform="translate({0} {1})">)svg"
                       R"(<text class="end" x="-8" y="16">{2}</text>)"
                       R"(<rect class="{3}" width="{4:F1}" height="22"/>)"
                       R"(<text x="{5:F1}" y="16">{6}</text></g>)",
                       Labels, at * Pitch, escaped(bar.label), at == 0 ? "before" : "after", width,
                       width + 8, value);
  }
  return svgOf("chart", Labels + Longest + Values, Pitch * static_cast<int>(bars.size()),
               "Run times in seconds", content);
}

std::string pictureOf(const Fronts &fronts) {
  std::string content =
      formatv(R"(<text x="{0}" y="16">&#8595; {1} &#8195; &#8594; {2}</text>)", Margin,
              escaped(fronts.counters.end()[-2]), escaped(fronts.counters.back()));
  for (int row = 0; row < Rows; ++row)
    for (int column = 0; column < Columns; ++column) {
      const int64_t front = row * fronts.weights.first + column * fronts.weights.second;
      const int x = Margin + column * Cell, y = Margin + row * Cell;
      content += formatv(
          R"(<rect class="front{0}" x="{1}" y="{2}" width="{3}" height="{3}" rx="4"/>)"
          R"(<text class="number" x="{4}" y="{5}">{6}</text>)",
          std::abs(front) % 4, x + 1, y + 1, Cell - 2, x + Cell / 2, y + Cell / 2 + 4, front);
    }
  return svgOf("wavefront", Margin + Columns * Cell, Margin + Rows * Cell,
               "The fronts of " + fronts.front, content + arrowsOf(fronts));
}

} // namespace pwadvise::report
