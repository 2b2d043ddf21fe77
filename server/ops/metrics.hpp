#pragma once

// Readings for Prometheus, gathered on one thread and written out on another.

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace borough {

// Of durations, in seconds.
struct PrometheusHistogram {
    static constexpr std::array bounds{0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.066, 0.25, 1.0};

    std::array<uint64_t, bounds.size() + 1> counts{};
    double sum = 0;

    void add(double seconds);
};

class Metrics {
public:
    enum class Type : uint8_t { counter, gauge, histogram };

    struct Family {
        std::string name;
        Type type;
        std::string help;
        std::string label;  // the name of its one label, if it has one
        std::vector<std::pair<std::string, double>> values;
        PrometheusHistogram histogram;

        Family& add(std::string_view label_value, auto value) {
            values.emplace_back(label_value, static_cast<double>(value));
            return *this;
        }
        void set(auto value) { add("", value); }
    };

    // Names get the prefix "borough_". Each result lasts until the next call.
    Family& counter(std::string name, std::string help, std::string label = {});
    Family& gauge(std::string name, std::string help, std::string label = {});
    void histogram(std::string name, std::string help, const PrometheusHistogram& times);

    // In Prometheus's text format.
    std::string text() const;

private:
    std::vector<Family> families_;
};

// Of a process, or of this one. 0 if it cannot be told.
uint64_t resident_bytes(const std::string& process = "self");

}  // namespace borough
