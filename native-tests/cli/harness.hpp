// Runs commands in the test's own process.
#pragma once

#include <catch2/catch.hpp>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "cli/output_file.hpp"
#include "support/files.hpp"

namespace pleat::cli {

namespace fs = std::filesystem;

struct Outcome {
  int exitCode;
  std::string out, err;
};

inline Outcome pleat(const std::vector<std::string>& arguments, bool terminal = false) {
  std::ostringstream out;
  std::ostringstream err;
  const int exitCode = dispatch(arguments, {out, err, terminal});
  return {exitCode, out.str(), err.str()};
}

inline std::string everything() { return test::sourcePath("native-tests/cli/data/everything.json").string(); }

/// An empty folder in the working directory, for as long as the test lasts.
class Scratch {
 public:
  Scratch() {
    fs::remove_all(folder_);
    createFolder(folder_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  [[nodiscard]] std::string path(const std::string& name) const {
    return (folder_ / pathFrom(name)).string();
  }

  [[nodiscard]] std::string file(const std::string& name, std::string_view text) const {
    writeWhole(pathFrom(path(name)), text);
    return path(name);
  }

 private:
  // Cases run side by side, so each has a folder of its own.
  fs::path folder_ = "pleat-test-scratch-" +
                     std::to_string(std::hash<std::string>()(Catch::getResultCapture().getCurrentTestName()));
};

}  // namespace pleat::cli
