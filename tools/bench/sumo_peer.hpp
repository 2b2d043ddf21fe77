#pragma once

#include <filesystem>

#include "protocol/io/child_process.hpp"

namespace borough::bench {

// SUMO on a grid like that of a generated city of as many blocks, with every route given beforehand. It runs as a
// child process, and is stepped through its TraCI port on loopback.
class SumoPeer {
public:
    SumoPeer(int blocks, int cars, int pedestrians);
    ~SumoPeer() { close(); }
    SumoPeer(const SumoPeer&) = delete;
    SumoPeer& operator=(const SumoPeer&) = delete;

    // Gives its CPU time for each step, in nanoseconds.
    double advance(int steps);
    // Cars and people on the streets now.
    double entities();

private:
    void connect_to(uint16_t port);
    std::string ask(const std::string& command) const;
    void close();

    std::filesystem::path folder_;
    std::optional<ChildProcess> sumo_;
    int socket_ = -1;
    int steps_ = 0;
};

}  // namespace borough::bench
