#include "protocol/io/executors/cpu_quota.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <sstream>
#include <vector>

namespace borough {
namespace {

namespace fs = std::filesystem;

struct CgroupMount {
    bool is_v2;
    fs::path group;  // the one that the mount point shows
    fs::path point;
};

bool lists_cpu(const std::string& controllers) { return ("," + controllers + ",").find(",cpu,") != std::string::npos; }

// mountinfo writes a space or a backslash as a backslash and three octal digits.
std::string unescaped_path(std::string text) {
    for (size_t at = text.find('\\'); at != std::string::npos && at + 3 < text.size(); at = text.find('\\', at + 1)) {
        unsigned char byte = 0;
        std::from_chars(text.data() + at + 1, text.data() + at + 4, byte, 8);
        text.replace(at, 4, 1, static_cast<char>(byte));
    }
    return text;
}

std::vector<CgroupMount> cpu_mounts(const fs::path& root) {
    std::vector<CgroupMount> mounts;
    std::ifstream file(root / "proc/self/mountinfo");
    for (std::string line; std::getline(file, line);) {
        std::istringstream fields(line);
        std::string skipped;
        std::string group;
        std::string point;
        fields >> skipped >> skipped >> skipped >> group >> point;
        while (fields && skipped != "-") fields >> skipped;
        std::string type;
        std::string options;
        fields >> type >> skipped >> options;
        if (type == "cgroup2" || (type == "cgroup" && lists_cpu(options)))
            mounts.push_back({type == "cgroup2", unescaped_path(group), unescaped_path(point)});
    }
    return mounts;
}

// Empty if the process is in no such hierarchy.
fs::path own_cgroup(const fs::path& root, bool is_v2) {
    std::ifstream file(root / "proc/self/cgroup");
    std::string hierarchy;
    std::string controllers;
    std::string group;
    while (std::getline(file, hierarchy, ':') && std::getline(file, controllers, ':') && std::getline(file, group)) {
        if (is_v2 ? controllers.empty() : lists_cpu(controllers)) return group;
    }
    return {};
}

// No quota is "max" in v2, and -1 in v1.
std::optional<uint32_t> quota_in(const fs::path& folder, bool is_v2) {
    int64_t quota = 0;
    int64_t period = 0;
    if (is_v2) {
        std::ifstream(folder / "cpu.max") >> quota >> period;
    } else {
        std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
        std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota <= 0 || period <= 0) return std::nullopt;
    return static_cast<uint32_t>(std::min<int64_t>((quota - 1) / period + 1, UINT32_MAX));
}

}  // namespace

std::optional<uint32_t> cpu_quota_cores(const fs::path& root) {
    std::optional<uint32_t> tightest;
    for (const CgroupMount& mount : cpu_mounts(root)) {
        const fs::path below = own_cgroup(root, mount.is_v2).lexically_relative(mount.group);
        if (below.empty() || *below.begin() == "..") continue;
        fs::path folder = root / mount.point.relative_path();
        for (const fs::path& name : "." / below) {
            folder /= name;
            const std::optional<uint32_t> cores = quota_in(folder, mount.is_v2);
            if (cores && (!tightest || *cores < *tightest)) tightest = cores;
        }
    }
    return tightest;
}

}  // namespace borough
