#pragma once

// A runner is a kept copy of a program, for recordings of its rules. A store is a folder of them, in which each is
// named for its rules and its contents. The name only finds it: what it prints for --version decides.

#include "protocol/recording/origin.hpp"

namespace borough {

struct Runner {
    std::string path;
    std::string version;  // such as "Borough 0.1.0"
    std::vector<Rules> rules;
};

// $BOROUGH_RUNNERS, or else ~/.local/share/borough/runners. Nothing if there is no home either.
std::optional<std::string> users_runner_store();
std::string runner_store_in(const std::string& data_folder);
// In the order of searching: the data folder's, unless that is empty, then the user's and the installation's.
std::vector<std::string> runner_stores(const std::string& data_folder);

// A build is kept once, however often it is added, and a store never has part of one.
Result<Runner> add_runner(const std::string& store, const std::string& program);
// For the server that has the data folder locked.
Status keep_this_program(const std::string& store, const std::vector<Rules>& rules);

// Store by store, and in each the one that was added last comes first.
std::vector<std::string> runner_paths(const std::vector<std::string>& stores);
// Asks the program. The error completes a sentence about it.
Result<Runner> identify_runner(const std::string& path);
// The first that has those rules. One that is named for them and does not work is logged.
std::optional<Runner> find_runner(const std::vector<std::string>& stores, const std::vector<Rules>& rules);

// How to get one, as a clause.
std::string runner_advice(const std::vector<Rules>& rules);

}  // namespace borough
