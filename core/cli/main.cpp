// The only file that asks the platform anything: standard C++ cannot tell a terminal from a pipe.
#include <iostream>

#include "cli/commands.hpp"

#if defined(__EMSCRIPTEN__)
#include <emscripten.h>
static bool errorsGoToTerminal() { return emscripten_run_script_int("process.stderr.isTTY ? 1 : 0") != 0; }
#elif defined(_WIN32)
#include <io.h>
static bool errorsGoToTerminal() { return _isatty(2) != 0; }
#else
#include <unistd.h>
static bool errorsGoToTerminal() { return isatty(2) != 0; }
#endif

int main(int argc, char** argv) {
  return pleat::cli::dispatch({argv + 1, argv + argc}, {std::cout, std::cerr, errorsGoToTerminal()});
}
