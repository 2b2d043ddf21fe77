#include <algorithm>

#include "protocol/io/output_file.hpp"
#include "protocol/secure/files.hpp"
#include "protocol/secure/token.hpp"
#include "sim/core/text.hpp"
#include "tools/cli/subcommands.hpp"

namespace borough::cli {
namespace {

class KeygenCommand : public Subcommand {
public:
    void declare(Options& options) override {
        options.text("-o,--output FILE", path_, "The key file to make; it must not exist").required();
    }

    ExitStatus run(Context& context) override {
        const std::string text = key_text(generate_key());
        if (path_ == "-") {
            if (context.json) throw BadInput("-o - and --json cannot share standard output");
            write_whole_file(path_, text);
            return ExitStatus::fine;
        }
        write_secret_file(path_, text);
        context.report.set("key_file", path_);
        context.say("wrote a new key to " + in_quotes(path_));
        return ExitStatus::fine;
    }

private:
    std::string path_;
};

class TokenCommand : public Subcommand {
public:
    void declare(Options& options) override {
        options.text("--key-file FILE", key_file_, "The server's key").required();
        options.text("--player NAME", names_[0], "A token to play with");
        options.text("--spectator NAME", names_[1], "A token to watch with");
        options.text("--replica NAME", names_[2], "A token for a replica, which learns all of the world");
        options.text("--account ID", request_.identity.account, "The game's lasting id for the person (NAME)");
        options.text("--data TEXT", data_, "For the game's server code; the client cannot read it");
        options.texts("--server HOST:PORT", request_.servers, "Where to connect; repeat it for standbys");
        options.text("--world NAME", request_.world, "Only servers with this --world take the token (any)");
        options.whole("--expires-in SECONDS", lifetime_, 1, static_cast<uint64_t>(max_token_lifetime.count()),
                      "The time in which to connect (300)");
    }

    ExitStatus run(Context& context) override {
        const auto is_given = [](const std::string& name) { return !name.empty(); };
        if (std::ranges::count_if(names_, is_given) != 1) {
            throw BadInput("give one of --player NAME, --spectator NAME and --replica NAME");
        }
        const auto kind = static_cast<size_t>(std::ranges::find_if(names_, is_given) - names_.begin());
        Identity& identity = request_.identity;
        identity.kind = static_cast<TokenKind>(kind);
        identity.name = names_[kind];
        if (identity.account.empty()) identity.account = identity.name;
        identity.data.assign(data_.begin(), data_.end());
        if (lifetime_) request_.lifetime = std::chrono::seconds(*lifetime_);

        const ConnectToken token = mint_token(read_key_file(key_file_).or_throw(), request_).or_throw();
        context.report.set("token", token_text(token)).set("kind", token_kind_names[kind]);
        context.report.set("account", identity.account).set("expires", token.expires.count());
        context.say(token_text(token));
        return ExitStatus::fine;
    }

private:
    std::string key_file_;
    std::array<std::string, token_kind_names.size()> names_;
    std::string data_;
    std::optional<uint32_t> lifetime_;
    TokenRequest request_;
};

}  // namespace

void add_keys(Subcommands& commands) {
    commands.add<KeygenCommand>("keygen", "Make a server key");
    commands.add<TokenCommand>("token", "Make a connect token from a server key");
}

}  // namespace borough::cli
