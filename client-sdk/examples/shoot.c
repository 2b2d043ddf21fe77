/* Joins a server, fires the first weapon and prints the acts that follow: example_shoot [HOST:PORT [TOKEN]] */

#include <borough/client.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
static void wait_a_frame(void) { Sleep(16); }
#else
#include <poll.h>
static void wait_a_frame(void) { poll(NULL, 0, 16); }
#endif

static void log_line(void* file, int32_t level, const char* text) {
    if (level != BOROUGH_LOG_INFO) fprintf(file, "%s\n", text);
}

/* Returns whether the player's own shot was among them. */
static int print_acts(borough_client* client, borough_id self) {
    enum { most = 256 };
    borough_act acts[most];
    const size_t count = borough_acts(client, acts, most, sizeof acts[0]);
    int has_shot = 0;
    for (size_t i = 0; i < count && i < most; ++i) {
        borough_field weapon = {.text = ""};
        borough_find_field(acts[i].fields, "weapon", &weapon, sizeof weapon);
        printf("%s at %.1f, %.1f %s\n", acts[i].name, acts[i].x, acts[i].y, weapon.text);
        has_shot |= acts[i].by == self && strcmp(acts[i].name, "shot") == 0;
    }
    return has_shot;
}

int main(int argc, char** argv) {
    if (borough_api_version() < BOROUGH_API_VERSION) return 2;
    const borough_options options = {
        .name = "example", .token = argc > 2 ? argv[2] : NULL, .log = log_line, .log_context = stderr};
    borough_client* client = borough_connect(argc > 1 ? argv[1] : "127.0.0.1:7777", &options, sizeof options);

    const borough_input input = {.has_aim = 1, .aim = 1.57F, .buttons = BOROUGH_BUTTON_FIRE, .weapon = 0};
    borough_set_input(client, &input, sizeof input);
    int has_shot = 0;
    while (!has_shot && borough_update(client) != BOROUGH_CLOSED) {
        borough_entity self;
        has_shot = borough_self(client, &self, sizeof self) && print_acts(client, self.id);
        wait_a_frame();
    }
    borough_destroy(client);
    return has_shot ? 0 : 1;
}
