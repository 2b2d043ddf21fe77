#include "tools/bench/sumo_peer.hpp"

#include <netinet/in.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <fstream>
#include <random>
#include <thread>
#include <vector>

#include "sim/core/result.hpp"

namespace borough::bench {
namespace {

// SUMO counts in whole milliseconds.
constexpr double sumo_step_seconds = 0.033;

std::string junction_name(int x, int y) { return static_cast<char>('A' + x) + std::to_string(y); }

void write_grid(const std::string& path, int blocks) {
    std::string signals;
    for (int x = 1; x < blocks; x += 2) {
        for (int y = 1; y < blocks; y += 2) signals += (signals.empty() ? "" : ",") + junction_name(x, y);
    }
    ChildProcess generator(
        "netgenerate", {"--grid", "--grid.number", std::to_string(blocks + 1), "--grid.length", "100",
                        "--sidewalks.guess", "--default.sidewalk-width", "3", "--crossings.guess", "--tls.set", signals,
                        "--no-turnarounds", "--xml-validation", "never", "-o", path});
    if (generator.wait() == ChildProcess::could_not_start)
        throw BadInput("cannot start netgenerate, which is in Debian's package sumo");
    if (generator.wait() != 0) throw BadInput("netgenerate failed");
}

// The edges of a walk over the grid that never turns back.
std::string random_edges(std::mt19937& random, int blocks, int count) {
    constexpr std::array<std::array<int, 2>, 4> ways{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
    const auto draw = [&](int below) { return static_cast<int>(random() % static_cast<unsigned>(below)); };
    int x = draw(blocks + 1);
    int y = draw(blocks + 1);
    std::string edges;
    for (int way = draw(4); count > 0;) {
        const int turned = (way + std::array{0, 0, 1, 3}[draw(4)]) % 4;
        const int to_x = x + ways[turned][0];
        const int to_y = y + ways[turned][1];
        if (std::min(to_x, to_y) < 0 || std::max(to_x, to_y) > blocks) continue;
        edges += (edges.empty() ? "" : " ") + junction_name(x, y) + junction_name(to_x, to_y);
        std::tie(x, y, way) = std::tuple(to_x, to_y, turned);
        --count;
    }
    return edges;
}

void write_routes(const std::string& path, int blocks, int cars, int pedestrians) {
    std::mt19937 random(1);
    std::ofstream out(path);
    out << R"(<routes><vType id="car" carFollowModel="IDM" length="4.4"/>)" << '\n';
    for (int i = 0; i < cars; ++i) {
        out << R"(<vehicle type="car" depart="0" departPos="random_free" departLane="best" id="c)" << i
            << R"("><route edges=")" << random_edges(random, blocks, 60) << R"("/></vehicle>)" << '\n';
    }
    for (int i = 0; i < pedestrians; ++i) {
        out << R"(<person depart="0" departPos="random" id="p)" << i << R"("><walk edges=")"
            << random_edges(random, blocks, 10) << R"("/></person>)" << '\n';
    }
    out << "</routes>\n";
}

sockaddr_in loopback_port(uint16_t port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}; }

uint16_t unused_port() {
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    sockaddr_in address = loopback_port(0);
    socklen_t size = sizeof address;
    const bool found = bind(probe, reinterpret_cast<sockaddr*>(&address), size) == 0 &&
                       getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size) == 0;
    ::close(probe);
    if (!found) throw BadInput("there is no free port on loopback");
    return ntohs(address.sin_port);
}

std::string big_endian(uint64_t value, int bytes) {
    std::string out;
    while (bytes-- > 0) out += static_cast<char>(value >> (8 * bytes));
    return out;
}

uint32_t last_integer(const std::string& bytes) {
    uint32_t value = 0;
    for (size_t i = bytes.size() - 4; i < bytes.size(); ++i) value = value << 8 | static_cast<uint8_t>(bytes[i]);
    return value;
}

}  // namespace

SumoPeer::SumoPeer(int blocks, int cars, int pedestrians) {
    std::string folder = std::filesystem::temp_directory_path() / "borough-sumo-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) throw BadInput("cannot make " + folder);
    folder_ = folder;
    try {
        write_grid(folder + "/grid.net.xml", blocks);
        write_routes(folder + "/grid.rou.xml", blocks, cars, pedestrians);
        const uint16_t port = unused_port();
        sumo_.emplace("sumo", std::vector<std::string>{"-n", folder + "/grid.net.xml", "-r", folder + "/grid.rou.xml",
                                                       "--step-length", std::to_string(sumo_step_seconds),
                                                       "--no-step-log", "--no-warnings", "--xml-validation", "never",
                                                       "--remote-port", std::to_string(port)});
        connect_to(port);
    } catch (...) {
        close();
        throw;
    }
}

void SumoPeer::connect_to(uint16_t port) {
    const sockaddr_in address = loopback_port(port);
    for (int attempt = 0; attempt < 600; ++attempt) {
        socket_ = socket(AF_INET, SOCK_STREAM, 0);
        if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return;
        ::close(std::exchange(socket_, -1));
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    throw BadInput("SUMO did not open its port");
}

std::string SumoPeer::ask(const std::string& command) const {
    const auto receive = [this](size_t size) {
        std::string bytes(size, '\0');
        if (recv(socket_, bytes.data(), size, MSG_WAITALL) != static_cast<ssize_t>(size))
            throw BadInput("SUMO has stopped");
        return bytes;
    };
    const std::string message = big_endian(command.size() + 5, 4) + big_endian(command.size() + 1, 1) + command;
    send(socket_, message.data(), message.size(), MSG_NOSIGNAL);
    return receive(last_integer(receive(4)) - 4);
}

double SumoPeer::advance(int steps) {
    const auto cpu_time = [this] {
        clockid_t clock{};
        timespec time{};
        if (clock_getcpuclockid(sumo_->id(), &clock) != 0 || clock_gettime(clock, &time) != 0)
            throw BadInput("SUMO has stopped");
        return static_cast<double>(time.tv_sec) * 1e9 + static_cast<double>(time.tv_nsec);
    };
    const double before = cpu_time();
    steps_ += steps;
    ask('\x02' + big_endian(std::bit_cast<uint64_t>(steps_ * sumo_step_seconds), 8));
    return (cpu_time() - before) / steps;
}

double SumoPeer::entities() {
    const std::string count_of_all = '\x01' + big_endian(0, 4);
    return last_integer(ask('\xa4' + count_of_all)) + last_integer(ask('\xae' + count_of_all));
}

void SumoPeer::close() {
    sumo_.reset();
    if (socket_ >= 0) ::close(socket_);
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

}  // namespace borough::bench
