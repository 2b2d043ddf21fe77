// BOROUGH_FUZZ_TARGET names the target; without it, the names are printed. With BOROUGH_FUZZ_SEEDS set to a folder, the
// seeds are first written there.

#include <cstdio>
#include <cstdlib>

#include "protocol/io/file.hpp"
#include "tests/fuzz/readers/readers.hpp"

namespace {

const borough::test::FuzzTarget* target = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    const char* wanted = std::getenv("BOROUGH_FUZZ_TARGET");
    for (const borough::test::FuzzTarget& each : borough::test::fuzz_targets()) {
        if (wanted == nullptr) std::puts(std::string(each.name).c_str());
        if (wanted != nullptr && each.name == wanted) target = &each;
    }
    if (target == nullptr) std::exit(wanted == nullptr ? 0 : 2);
    const char* folder = std::getenv("BOROUGH_FUZZ_SEEDS");
    if (folder == nullptr) return 0;
    int number = 0;
    for (const borough::Bytes& seed : target->seeds()) {
        const std::string path = std::string(folder) + "/seed-" + std::to_string(++number);
        borough::OpenFile::create(path, true).or_throw().write(seed).or_throw();
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    target->read({data, size});
    return 0;
}
