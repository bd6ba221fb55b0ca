// The command line. Everything prints through a Console, so that tests can run it in their own process.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace pleat::cli {

struct Console {
  std::ostream& out;
  std::ostream& err;
  bool showProgress = false;
};

constexpr int kDone = 0;
constexpr int kFailed = 1;  // A run diverged, or a mesh has crossings.
constexpr int kBadInput = 2;

/// Runs the command in `arguments`, which leave out the program's name, and returns the exit code.
int dispatch(std::vector<std::string> arguments, const Console& console);

// The commands throw std::runtime_error for bad input, and for output that cannot be written.

struct RunOptions {
  std::string scene;
  std::vector<std::string> overrides;
  std::string outFolder;
  int every = 1;
  int threads = 1;
  std::string statsFile;
  std::string gltfFile;
  std::string pc2File;
  bool withObstacles = false;
};
int run(const RunOptions& options, const Console& console);

int check(const std::vector<std::string>& files, const Console& console);

int list(bool asJson, const Console& console);

struct CcdOptions {
  std::string features;  // "vertex-face" or "edge-edge".
  std::string file;
  std::string method = "conservative";
};
int ccd(const CcdOptions& options, const Console& console);

struct CompareOptions {
  std::string scene;
  std::vector<std::string> varied;  // Each is PATH=A,B,C.
  std::vector<std::string> overrides;
};
int compare(const CompareOptions& options, const Console& console);

/// With no `scenes`, the built-in benchmarks.
int bench(const std::vector<std::string>& scenes, const std::vector<std::string>& overrides, int threads,
          const Console& console);

}  // namespace pleat::cli
