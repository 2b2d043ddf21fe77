#pragma once

// Readings for Prometheus, gathered on one thread and written out on another.

#include <prometheus/metric_family.h>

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
    struct Family : prometheus::MetricFamily {
        std::string label;  // the name of its one label, if it has one

        Family& add(std::string_view label_value, auto value) {
            prometheus::ClientMetric& added = metric.emplace_back();
            if (!label.empty()) added.label.push_back({label, std::string(label_value)});
            added.counter.value = added.gauge.value = static_cast<double>(value);
            return *this;
        }
        void set(auto value) { add("", value); }
    };

    // Names get the prefix "borough_". Each result lasts until the next call.
    Family& counter(const std::string& name, std::string help, std::string label = {});
    Family& gauge(const std::string& name, std::string help, std::string label = {});
    void histogram(const std::string& name, std::string help, const PrometheusHistogram& times);

    // In Prometheus's text format.
    std::string text() const;

private:
    std::vector<Family> families_;
};

// Of a process, or of this one. 0 if it cannot be told.
uint64_t resident_bytes(const std::string& process = "self");

}  // namespace borough
