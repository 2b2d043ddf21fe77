#pragma once

#include <doctest/doctest.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <functional>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

#include "tests/support/paths.hpp"

namespace borough::test {

inline std::string contents_of(const std::filesystem::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
}

// The limit only ends a test that has failed.
inline bool eventually(const std::function<bool()>& done) {
    for (int i = 0; i < 12'000; ++i) {
        if (done()) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return false;
}

class Started {
public:
    // A program of this build, or else one on the PATH.
    Started(std::string_view name, std::vector<std::string> words) {
        words.insert(words.begin(),
                     std::filesystem::exists(program(name)) ? program(name).string() : std::string(name));
        std::vector<char*> argv(words.size() + 1);
        for (size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
        posix_spawn_file_actions_t files;
        posix_spawn_file_actions_init(&files);
        posix_spawn_file_actions_addopen(&files, 1, (scratch_ / "out").c_str(), O_WRONLY | O_CREAT, 0600);
        posix_spawn_file_actions_addopen(&files, 2, (scratch_ / "err").c_str(), O_WRONLY | O_CREAT, 0600);
        const int failure = posix_spawnp(&pid_, argv[0], &files, nullptr, argv.data(), environ);
        posix_spawn_file_actions_destroy(&files);
        REQUIRE_MESSAGE(failure == 0, "cannot start ", words[0]);
    }
    ~Started() {
        signal(SIGKILL);
        if (!ended_) waitpid(pid_, nullptr, 0);
    }
    Started(const Started&) = delete;
    Started& operator=(const Started&) = delete;

    pid_t id() const { return pid_; }
    void signal(int number) const {
        if (!ended_) kill(pid_, number);
    }
    int status() {
        REQUIRE(eventually([this] { return ended_ = ended_ || waitpid(pid_, &status_, WNOHANG) == pid_; }));
        INFO(err());
        REQUIRE(WIFEXITED(status_));
        return WEXITSTATUS(status_);
    }
    std::string out() const { return contents_of(scratch_ / "out"); }
    std::string err() const { return contents_of(scratch_ / "err"); }
    nlohmann::json report() const { return nlohmann::json::parse(out()); }

private:
    ScratchDir scratch_;
    pid_t pid_ = 0;
    int status_ = 0;
    bool ended_ = false;
};

}  // namespace borough::test
