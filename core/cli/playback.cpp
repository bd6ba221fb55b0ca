#include "cli/playback.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <ostream>

#include "scene/scene.hpp"

namespace pleat::cli {
namespace {

using Clock = std::chrono::steady_clock;

double msSince(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// One line of a terminal, rewritten in place.
class ProgressLine {
 public:
  explicit ProgressLine(const Console& console) : console_(console) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  void show(int done, int total) {
    constexpr double kRedrawMs = 100;
    if (!console_.showProgress || (width_ > 0 && msSince(shown_) < kRedrawMs)) return;
    std::string text = "frame " + std::to_string(done) + " of " + std::to_string(total);
    if (done > 0) {
      text += ", " + std::to_string(std::llround(msSince(start_) / 1000 * (total - done) / done)) + " s left";
    }
    width_ = std::max(width_, text.size());
    text.resize(width_, ' ');
    console_.err << '\r' + text << std::flush;
    shown_ = Clock::now();
  }

  void clear() {
    if (width_ > 0) console_.err << '\r' + std::string(width_, ' ') + '\r' << std::flush;
    width_ = 0;
  }

 private:
  const Console& console_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point shown_;
  size_t width_ = 0;
};

}  // namespace

double Playback::meanMs() const { return perFrame(std::accumulate(ms.begin(), ms.end(), 0.0)); }

Playback play(Runner& runner, const std::string& label, const Console& console,
              const std::function<void(const FrameReport&, double)>& afterFrame) {
  ProgressLine progress(console);
  const auto say = [&](const std::string& text) {
    progress.clear();
    console.err << label + ": " + text + '\n';
  };
  size_t warningsSaid = 0;
  const auto sayNewWarnings = [&] {
    while (warningsSaid < runner.warnings().size()) say("warning: " + runner.warnings()[warningsSaid++]);
  };
  sayNewWarnings();
  for (const std::string& hint : runner.hints()) say("hint: " + hint);

  Playback playback;
  const int frames = frameCount(runner.model());
  for (int done = 0; done < frames; ++done) {
    progress.show(done, frames);
    const Clock::time_point start = Clock::now();
    const FrameReport report = runner.step();
    const double ms = msSince(start);
    sayNewWarnings();
    if (!report.divergence.empty()) {
      say("diverged in frame " + std::to_string(done + 1) + ": " + report.divergence);
      playback.diverged = true;
      break;
    }
    playback.ms.push_back(ms);
    playback.substepSum += report.substeps;
    playback.unresolvedFrames += report.unresolved;
    playback.counts = report.counts;
    afterFrame(report, ms);
  }
  return playback;
}

double percentile(std::vector<double> values, int percent) {
  if (values.empty()) return 0;
  const auto nth = values.begin() + (std::ssize(values) * percent + 99) / 100 - 1;
  std::nth_element(values.begin(), nth, values.end());
  return *nth;
}

}  // namespace pleat::cli
