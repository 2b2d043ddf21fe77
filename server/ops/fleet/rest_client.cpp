#include "server/ops/fleet/rest_client.hpp"

#include <curl/curl.h>

#include "protocol/io/log.hpp"
#include "sim/core/text.hpp"

namespace borough {
namespace {

size_t collect_answer(const char* bytes, size_t /*one*/, size_t size, void* target) {
    auto& answer = *static_cast<std::string*>(target);
    if (answer.size() + size > max_rest_answer_bytes) return 0;
    answer.append(bytes, size);
    return size;
}

}  // namespace

RestClient::RestClient(std::chrono::milliseconds timeout, const TlsFiles& tls) {
    static const bool started = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    CURL* curl = started ? curl_easy_init() : nullptr;
    if (curl == nullptr) throw BadInput("libcurl did not start");
    curl_ = {curl, curl_easy_cleanup};
    curl_slist* headers = curl_slist_append(curl_slist_append(nullptr, "Content-Type: application/json"), "Expect:");
    headers_ = std::shared_ptr<curl_slist>(headers, curl_slist_free_all);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect_answer);
    if (!tls.authority.empty()) curl_easy_setopt(curl, CURLOPT_CAINFO, tls.authority.c_str());
    if (!tls.certificate.empty()) curl_easy_setopt(curl, CURLOPT_SSLCERT, tls.certificate.c_str());
    if (!tls.key.empty()) curl_easy_setopt(curl, CURLOPT_SSLKEY, tls.key.c_str());
}

Result<std::string> RestClient::call(const char* method, const std::string& url, const std::string& json) {
    CURL* curl = curl_.get();
    std::string answer;
    curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, json.c_str());
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &answer);
    if (const CURLcode code = curl_easy_perform(curl); code != CURLE_OK) {
        return Error{joined(url, ": ", curl_easy_strerror(code))};
    }
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    if (status / 100 != 2) return Error{joined(url, ": status ", status, ", ", in_quotes(answer.substr(0, 200)))};
    return answer;
}

}  // namespace borough
