// Checks that also print a row of docs/validation.md, under the name of their test case.
#pragma once

#include <string>

namespace pleat::test {

/// A figure in `unit` that may be off by `fraction` of the right one, or by `slack`, whichever is more.
void agrees(const std::string& what, const std::string& unit, double measured, double right, double fraction,
            double slack = 0);

/// An error in `unit` that would be zero in a perfect solver.
void staysUnder(const std::string& what, const std::string& unit, double measured, double limit);

/// To three digits.
std::string figure(double value);

}  // namespace pleat::test
