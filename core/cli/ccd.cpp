#include <algorithm>
#include <cmath>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "io/statements.hpp"
#include "io/text.hpp"
#include "textbook/detection/narrow_phase.hpp"
#include "textbook/registry.hpp"

namespace pleat::cli {
namespace {

Query readQuery(const Words& words, Features features, int line) {
  constexpr double kLargest = 1e30;  // Products of several coordinates must stay finite.
  if (words.size() != 24) {
    throw LineFault(line, "has " + counted(std::ssize(words), "number", "numbers") +
                              "; a query has 24, for four points at the start and then at the end");
  }
  Query query{features};
  for (int k = 0; k < 24; ++k) {
    const std::optional<double> number = parse<double>(words[k]);
    if (!number || std::isnan(*number) || std::abs(*number) > kLargest) {
      throw LineFault(line, quote(words[k]) + " is not a number within " + brief(kLargest) + " of zero");
    }
    (k < 12 ? query.start : query.end)[k / 3 % 4][k % 3] = *number;
  }
  return query;
}

std::vector<Query> readQueries(const std::string& file, Features features) {
  std::string text = readFile(pathFrom(file));
  if (const auto cause = whyNotText(text)) throw std::runtime_error(file + ": " + *cause);
  std::ranges::replace(text, ',', ' ');
  std::vector<Query> queries;
  Statements lines(text);
  try {
    for (Words words; lines.next(words);) {
      if (!words.empty()) queries.push_back(readQuery(words, features, lines.line()));
    }
  } catch (const LineFault& fault) {
    throw std::runtime_error(file + ": " + fault.what());
  }
  return queries;
}

}  // namespace

int ccd(const CcdOptions& options, const Console& console) {
  const Method* method = findMethod(options.method);
  const auto* role = method ? std::get_if<NarrowPhaseRole>(&method->role) : nullptr;
  if (!role) {
    throw std::runtime_error("--method: " + quote(options.method) + " is not a narrow phase; " +
                             suggest(options.method, idsOf("narrowPhase")));
  }
  const std::unique_ptr<NarrowPhase> phase = role->make({method->parameters, {}});
  const Features features = options.features == "vertex-face" ? Features::VertexFace : Features::EdgeEdge;
  for (const Query& query : readQueries(options.file, features)) {
    const std::optional<Impact> impact = phase->test(query);
    // Rounding the time for print could make it later than the contact.
    console.out << (impact ? "hit " + exactDigits(impact->time) : "miss") << '\n';
  }
  return kDone;
}

}  // namespace pleat::cli
