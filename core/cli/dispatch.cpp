#include <CLI/CLI.hpp>
#include <algorithm>
#include <exception>
#include <limits>
#include <ostream>

#include "cli/commands.hpp"
#include "io/text.hpp"
#include "scene/json_schema.hpp"

namespace pleat::cli {
namespace {

void addOverrides(CLI::App& command, std::vector<std::string>& overrides) {
  command.add_option("--set", overrides, "Override one field of the scene; VALUE is JSON, or else text")
      ->type_name("PATH=VALUE")
      ->allow_extra_args(false);
}

void addCount(CLI::App& command, const std::string& name, int& count, const std::string& help) {
  command.add_option(name, count, help)
      ->type_name("N")
      ->check(CLI::Range(1, std::numeric_limits<int>::max()).description(""));
}

/// CLI11 would only say that a command is required.
void refuseUnknownCommand(const CLI::App& app, const std::string& word) {
  std::vector<std::string_view> names;
  for (const CLI::App* command : app.get_subcommands(nullptr)) names.emplace_back(command->get_name());
  if (word.starts_with('-') || std::find(names.begin(), names.end(), word) != names.end()) return;
  throw CLI::ValidationError(quote(word) + " is not a command; " + suggest(word, names));
}

int parseAndRun(std::vector<std::string> arguments, const Console& console) {
  CLI::App app("Pleat: cloth that never passes through itself", "pleat");
  app.set_version_flag("--version", "pleat " PLEAT_VERSION);
  app.allow_windows_style_options(false);  // A path may begin with a slash on Windows too.
  app.require_subcommand(1);
  int exitCode = kDone;

  RunOptions options;
  CLI::App& runCommand = *app.add_subcommand("run", "Simulate a scene, and print a summary as JSON");
  runCommand.add_option("SCENE", options.scene, "A scene file")->type_name("")->required();
  runCommand.add_option("--out", options.outFolder, "Write frames into this folder as OBJ")->type_name("DIR");
  runCommand.add_flag("--obstacles", options.withObstacles, "Write the mesh obstacles into those frames too")
      ->needs("--out");
  runCommand.add_option("--gltf", options.gltfFile, "Write the frames as animated glTF")
      ->type_name("FILE.glb");
  runCommand.add_option("--pc2", options.pc2File, "Write the frames as a point cache")->type_name("FILE.pc2");
  addCount(runCommand, "--every", options.every, "Write every Nth frame, and the last");
  runCommand.add_option("--stats", options.statsFile, "Write one row for each frame")->type_name("FILE.csv");
  addCount(runCommand, "--threads", options.threads, "The most threads to use");
  addOverrides(runCommand, options.overrides);
  runCommand.callback([&] { exitCode = run(options, console); });

  std::vector<std::string> files;
  CLI::App& checkCommand = *app.add_subcommand("check", "Validate scenes, and count the crossings in meshes");
  checkCommand.add_option("FILE", files, "Scene files and mesh files")->type_name("")->required();
  checkCommand.callback([&] { exitCode = check(files, console); });

  bool asJson = false;
  CLI::App& listCommand = *app.add_subcommand("list", "List every method, with its source and parameters");
  listCommand.add_flag("--json", asJson, "Print one JSON array");
  listCommand.callback([&] { exitCode = list(asJson, console); });

  app.add_subcommand("schema", "Print the JSON Schema of scene files")->callback([&] {
    console.out << sceneSchema();
  });

  CcdOptions queries;
  CLI::App& ccdCommand = *app.add_subcommand("ccd", "Answer continuous collision queries, one to a line");
  ccdCommand.add_option("FEATURES", queries.features, "What each query's four points are")
      ->type_name("")
      ->check(CLI::IsMember({"vertex-face", "edge-edge"}))
      ->required();
  ccdCommand.add_option("FILE", queries.file, "24 numbers a line: four points at the start, then at the end")
      ->type_name("")
      ->required();
  ccdCommand.add_option("--method", queries.method, "A narrow phase")->type_name("ID")->capture_default_str();
  ccdCommand.callback([&] { exitCode = ccd(queries, console); });

  CompareOptions comparison;
  CLI::App& compareCommand =
      *app.add_subcommand("compare", "Run a scene in several ways, and print a row for each");
  compareCommand.add_option("SCENE", comparison.scene, "A scene file")->type_name("")->required();
  compareCommand
      .add_option("--vary", comparison.varied, "The values to try; given again, every combination runs")
      ->type_name("PATH=A,B,C")
      ->allow_extra_args(false)
      ->required();
  addOverrides(compareCommand, comparison.overrides);
  compareCommand.callback([&] { exitCode = compare(comparison, console); });

  CLI::App& benchCommand = *app.add_subcommand("bench", "Time the benchmark scenes, stage by stage");
  benchCommand.add_option("SCENE", files, "Scene files to time instead")->type_name("");
  addCount(benchCommand, "--threads", options.threads, "The most threads to use");
  addOverrides(benchCommand, options.overrides);
  benchCommand.callback([&] { exitCode = bench(files, options.overrides, options.threads, console); });

  if (arguments.empty()) {
    console.err << app.help();
    return kBadInput;
  }
  try {
    refuseUnknownCommand(app, arguments[0]);
    std::reverse(arguments.begin(), arguments.end());  // CLI11 takes them last first.
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error, console.out, console.err) == 0 ? kDone : kBadInput;
  }
  return exitCode;
}

}  // namespace

int dispatch(std::vector<std::string> arguments, const Console& console) {
  try {
    const int exitCode = parseAndRun(std::move(arguments), console);
    if (console.out.flush()) return exitCode;
    console.err << "cannot write to standard output\n";
  } catch (const std::exception& error) {
    console.err << error.what() << '\n';
  }
  return kBadInput;
}

}  // namespace pleat::cli
