// What a run is judged by beside its speed, for `bench` and `compare`.
#pragma once

#include <algorithm>
#include <iomanip>
#include <ostream>
#include <sstream>

#include "cli/playback.hpp"
#include "runtime/measures.hpp"

namespace pleat::cli {

/// The worst of the frames that it has been shown.
struct Audit {
  double stretch = 0;  // The 99th percentile of the edges'.
  int crossings = 0;

  void add(const Runner& runner) {
    stretch = std::max(stretch, percentile(stretchesOf(runner.model(), runner.state()), 99));
    crossings = std::max(crossings, runner.countCrossings());
  }
};

/// A name in a column of `width`, and then right-aligned cells.
template <class... Cells>
void printRow(std::ostream& out, int width, const std::string& name, const Cells&... cells) {
  std::ostringstream row;
  row << std::fixed << std::setprecision(2) << std::left << std::setw(width) << name << std::right;
  ((row << ' ' << std::setw(10) << cells), ...);
  out << row.str() + '\n' << std::flush;
}

}  // namespace pleat::cli
