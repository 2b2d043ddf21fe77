#pragma once

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "tests/support/paths.hpp"

namespace borough::test {

// Runs lines of shell in a folder of their own, with the real program on the path.
class Shell {
public:
    // The exit status of the last command.
    int run(const std::string& script) {
        const std::string line = "cd '" + folder.path().string() + "' && export BOROUGH_CACHE=$PWD/cache PATH='" +
                                 program("").string() + "':$PATH && { " + script + "\n} >out.txt 2>err.txt";
        const int status = std::system(line.c_str());
        out = read("out.txt");
        err = read("err.txt");
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    }

    std::string read(std::string_view name) const {
        std::ostringstream text;
        text << std::ifstream(folder / name).rdbuf();
        return text.str();
    }

    ScratchDir folder;
    std::string out;
    std::string err;
};

}  // namespace borough::test
