// Prints the scene schema for the page's build, which then need not wait for the whole command line.
#include <cstdio>

#include "scene/json_schema.hpp"

int main() { return std::fputs(pleat::sceneSchema().c_str(), stdout) == EOF ? 1 : 0; }
