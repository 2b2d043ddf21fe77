#include "protocol/io/executors/cpu_quota.hpp"

#include <doctest/doctest.h>

#include "tests/support/paths.hpp"

namespace borough::test {
namespace {

// 0 for no quota.
uint32_t quota_with(const std::vector<std::pair<std::string, std::string>>& files) {
    const ScratchDir root;
    for (const auto& [name, text] : files) {
        std::filesystem::create_directories((root / name).parent_path());
        root.write(name, text);
    }
    return cpu_quota_cores(root.path()).value_or(0);
}

TEST_CASE("a cgroup v2 quota is the tightest on the way up, in whole cores") {
    const auto quota = [](const char* top, const char* pod, const char* own, const std::string& group = "/pod/a:b") {
        return quota_with({{"proc/self/mountinfo",
                            "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                            "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 master:1 - cgroup2 cgroup2 rw\n"},
                           {"proc/self/cgroup", "0::" + group + "\n"},
                           {"sys/fs/cgroup/cpu.max", top},
                           {"sys/fs/cgroup/pod/cpu.max", pod},
                           {"sys/fs/cgroup/pod/a:b/cpu.max", own},
                           {"sys/fs/cgroup/other/cpu.max", "1000 100000\n"}});
    };
    const char* none = "max 100000\n";
    CHECK(quota(none, none, none) == 0);
    CHECK(quota(none, none, "200000 100000\n") == 2);
    CHECK(quota(none, none, "250000 100000\n") == 3);
    CHECK(quota(none, none, "1000 100000\n") == 1);
    CHECK(quota(none, "150000 50000\n", "800000 100000\n") == 3);
    CHECK(quota("400000 100000\n", none, "800000 100000\n") == 4);
    // In a cgroup namespace; and outside of it, where the quota that shows is not its own.
    CHECK(quota("400000 100000\n", "100000 100000\n", none, "/") == 4);
    CHECK(quota("400000 100000\n", none, none, "/../other") == 0);
    for (const char* odd : {"", "100000", "100000 0", "-5 100", "lots 100000"}) CHECK(quota(none, none, odd) == 0);
    CHECK(quota_with({}) == 0);
}

TEST_CASE("a cgroup v1 quota is found wherever its controller is mounted") {
    const auto quota = [](const std::string& shown, const std::string& below, const char* top, const char* own) {
        const std::string point = "cg/cpu and acct";
        return quota_with({{"proc/self/mountinfo",
                            "31 22 0:27 / /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
                            "32 22 0:28 / /cg/unified rw - cgroup2 cgroup2 rw\n"
                            "33 22 0:29 " +
                                shown + " /cg/cpu\\040and\\040acct ro - cgroup cgroup rw,cpu,cpuacct\n"},
                           {"proc/self/cgroup", "4:cpuset:/\n3:cpu,cpuacct:/docker/abc/job\n0::/\n"},
                           {point + "/cpu.cfs_quota_us", top},
                           {point + "/cpu.cfs_period_us", "100000\n"},
                           {point + below + "/cpu.cfs_quota_us", own},
                           {point + below + "/cpu.cfs_period_us", "50000\n"}});
    };
    CHECK(quota("/", "/docker/abc/job", "-1\n", "-1\n") == 0);
    CHECK(quota("/", "/docker/abc/job", "-1\n", "150000\n") == 3);
    CHECK(quota("/", "/docker", "-1\n", "250000\n") == 5);
    CHECK(quota("/docker/abc", "/job", "200000\n", "-1\n") == 2);
    CHECK(quota("/docker/abc", "/job", "200000\n", "50000\n") == 1);
    CHECK(quota("/docker/ab", "/job", "200000\n", "50000\n") == 0);
}

}  // namespace
}  // namespace borough::test
