// A client that plays: catcher-bot HOST:PORT NAME DOGS, with a token in $BOROUGH_TOKEN if the server has a key.
// It prints its score when it joins and after each dog.

#include <borough/client.hpp>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <thread>

using namespace borough::sdk;

namespace {

constexpr uint32_t net_button = button::first_of_game << 0;

float distance(const Entity& self, Position to) { return std::hypot(to.x - self.x, to.y - self.y); }

bool is_in_tow(const Client& client, const Entity& dog) {
    const Field* by = find(dog.fields, "netted.by");
    return by != nullptr && by->entity == client.self()->id;
}

// The kennel if it has a dog, or else the nearest stray.
std::optional<Position> choose_goal(const Client& client, bool has_dog) {
    std::optional<Position> nearest;
    const auto consider = [&](Position at) {
        if (!nearest || distance(*client.self(), at) < distance(*client.self(), *nearest)) nearest = at;
    };
    for (const Feature& prop : client.features(Layer::props)) {
        if (has_dog && prop.name == "kennel") consider(prop.points[0]);
    }
    for (const Entity& entity : client.entities()) {
        if (!has_dog && entity.kind == "dog" && !entity.owner && find(entity.fields, "netted.by") == nullptr)
            consider({entity.x, entity.y});
    }
    return nearest;
}

Input play(const Client& client) {
    const Entity& self = *client.self();
    bool has_dog = false;
    for (const Entity& entity : client.entities()) has_dog = has_dog || is_in_tow(client, entity);
    const std::optional<Position> goal = choose_goal(client, has_dog);
    if (!goal) return {};
    const bool throws = !has_dog && distance(self, *goal) < 2.5F && client.tick() % 10 < 5;
    return {.direction = std::atan2(goal->y - self.y, goal->x - self.x),
            .pace = distance(self, *goal) > 1.5F ? run : stand,
            .buttons = throws ? net_button : 0};
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 4) {
        std::fputs("usage: catcher-bot HOST:PORT NAME DOGS\n", stderr);
        return 2;
    }
    const char* token = std::getenv("BOROUGH_TOKEN");
    Client client(argv[1], {.name = argv[2], .token = token != nullptr ? token : ""});
    double score = -1;
    for (long left = std::strtol(argv[3], nullptr, 10) + 1; left > 0;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(15));
        client.update();
        if (client.state() == State::closed) {
            std::fprintf(stderr, "%s\n", client.close_message().c_str());
            return 1;
        }
        const Field* now = client.self() != nullptr ? find(client.self()->fields, "catcher.score") : nullptr;
        if (now == nullptr) continue;
        client.set_input(play(client));
        if (now->number() == score) continue;
        score = now->number();
        std::printf("%.0f\n", score);
        std::fflush(stdout);
        --left;
    }
    client.close();
}
