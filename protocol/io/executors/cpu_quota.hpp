#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace borough {

// The tightest CPU quota of this process's cgroup and those above it, v1 or v2, in cores rounded up.
// `root` is where /proc and the cgroups' mounts are.
std::optional<uint32_t> cpu_quota_cores(const std::filesystem::path& root = "/");

}  // namespace borough
