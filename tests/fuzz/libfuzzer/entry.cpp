// Built once for each reader. With BOROUGH_FUZZ_SEEDS set to a folder, it first writes its seeds there.

#include <cstdlib>

#include "protocol/recording/file.hpp"
#include "tests/fuzz/readers/readers.hpp"

namespace {

const borough::test::FuzzTarget* target = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    for (const borough::test::FuzzTarget& each : borough::test::fuzz_targets()) {
        if (each.name == BOROUGH_FUZZ_READER) target = &each;
    }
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
