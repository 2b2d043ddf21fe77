#pragma once

#include "server/app/data_folder_disk.hpp"
#include "server/app/resume.hpp"
#include "server/failover/election_state.hpp"

namespace borough {

// A world's home: its recordings, its bans and its server's state. docs/data-folder.md has the layout.
class DataFolder {
public:
    // Makes it if need be, locks it and reads its state. Throws if it is in use or damaged.
    DataFolder(std::string path, Retention retention);

    static std::string ban_file(const std::string& folder);

    const std::string& path() const { return path_; }
    DataFolderDisk& disk() { return disk_; }
    // Even one that cannot be read.
    bool has_world() const { return has_world_; }
    // The world at its newest sound tick.
    Replayed<LoadedWorld> recover(const ResumeOptions& options);

    // As the last run left it. In a new folder its node is 0.
    const NodeState& stored_state() const { return stored_.state; }
    // Waits for the disk. `recorded` is a tick that the recordings are known to have.
    Status save_state(const NodeState& state, std::optional<Tick> recorded);
    Status save_bans(const std::string& file, std::string_view text);

private:
    std::string path_;
    OpenFile lock_;
    DataFolderDisk disk_;
    Candidate stored_;
    bool has_world_;
};

}  // namespace borough
