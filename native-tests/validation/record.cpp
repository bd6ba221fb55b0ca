#include "validation/record.hpp"

#include <array>
#include <catch2/catch.hpp>
#include <cstdio>
#include <utility>

namespace pleat::test {
namespace {

void printRow(const std::string& what, const std::string& measured, const std::string& right,
              const std::string& allowed) {
  static std::string heading;
  const std::string name = Catch::getResultCapture().getCurrentTestName();
  if (std::exchange(heading, name) != name)
    std::printf("\n### %s\n\n| Case | Measured | Right | Allowed |\n|-|-|-|-|\n", name.c_str());
  std::printf("| %s | %s | %s | %s |\n", what.c_str(), measured.c_str(), right.c_str(), allowed.c_str());
  std::fflush(stdout);
}

std::string withUnit(double value, const std::string& unit) {
  return figure(value) + (unit.empty() || unit == "%" || unit == "°" ? "" : " ") + unit;
}

}  // namespace

std::string figure(double value) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(),
                std::abs(value) >= 100   ? "%.0f"
                : std::abs(value) < 1e-3 ? "%.1g"
                                         : "%.3g",
                value);
  return text.data();
}

void agrees(const std::string& what, const std::string& unit, double measured, double right, double fraction,
            double slack) {
  const double allowed = std::max(fraction * std::abs(right), slack);
  printRow(what, withUnit(measured, unit), withUnit(right, unit),
           "±" + (allowed > slack ? withUnit(100 * fraction, "%") : withUnit(slack, unit)));
  CAPTURE(what, measured, right);
  CHECK(std::abs(measured - right) <= allowed);
}

void staysUnder(const std::string& what, const std::string& unit, double measured, double limit) {
  printRow(what, withUnit(measured, unit), "0", withUnit(limit, unit));
  CAPTURE(what);
  CHECK(measured <= limit);
}

}  // namespace pleat::test
