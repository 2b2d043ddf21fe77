// Joins a server, walks in a circle for three seconds and says what it sees: example_walk [HOST:PORT [TOKEN]]

#include <borough/client.hpp>

#include <chrono>
#include <cstdio>
#include <map>
#include <string>
#include <thread>

namespace sdk = borough::sdk;

static void look_around(const sdk::Client& client) {
    std::map<std::string, int> kinds;
    for (const sdk::Entity& entity : client.entities()) ++kinds[std::string(entity.kind)];
    if (const sdk::Entity* self = client.self()) std::printf("at %.2f, %.2f:", self->x, self->y);
    for (const auto& [kind, count] : kinds) std::printf(" %d %s", count, kind.c_str());
    std::printf("\n");
}

int main(int argc, char** argv) {
    sdk::Client client(argc > 1 ? argv[1] : "127.0.0.1:7777", {.name = "example", .token = argc > 2 ? argv[2] : ""});

    constexpr int frames_per_second = 60;
    for (int frame = 0; frame <= 3 * frames_per_second;) {
        client.update();
        if (client.state() == sdk::State::closed) {
            std::fprintf(stderr, "%s\n", client.close_message().c_str());
            return 1;
        }
        if (client.state() == sdk::State::playing) {
            client.set_input({.direction = static_cast<float>(frame) / frames_per_second, .pace = sdk::walk});
            if (frame % frames_per_second == 0) look_around(client);
            ++frame;
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1000 / frames_per_second));
    }
    return 0;
}
