#include "game-sdk/lua/rewriter.hpp"

#include <algorithm>
#include <map>

#include "game-sdk/lua/lexer.hpp"

namespace borough::lua {
namespace {

// A table takes more memory than its tokens would pay for.
constexpr size_t steps_per_table = 5;
constexpr size_t least_steps = 16;
constexpr int unary_priority = 12;
constexpr int join_priority = 9;
constexpr int power_priority = 14;

// 0 if it is no binary operator.
int priority_of(const Token& token) {
    static const std::map<std::string_view, int> priorities{
        {"or", 1}, {"and", 2}, {"<", 3},  {">", 3},  {"<=", 3},  {">=", 3}, {"~=", 3},
        {"==", 3}, {"|", 4},   {"~", 5},  {"&", 6},  {"<<", 7},  {">>", 7}, {"..", join_priority},
        {"+", 10}, {"-", 10},  {"*", 11}, {"/", 11}, {"//", 11}, {"%", 11}, {"^", power_priority}};
    const auto found = priorities.find(token.source);
    return token.kind == Token::Kind::word && found != priorities.end() ? found->second : 0;
}

std::optional<Mention> refusal_of(const Token& token) {
    if (token.source.size() > max_text_bytes)
        return Mention{"a text or a name may have 16384 bytes at most", token.line};
    if (token.source != "_ENV" && !token.source.starts_with("_B_")) return std::nullopt;
    return Mention{"the name " + in_quotes(token.source) + " is kept for Borough's own use", token.line};
}

// Follows Lua's grammar, and notes what is to go before, after or in place of each token.
class Rewriter {
public:
    explicit Rewriter(std::string_view source) : source_(source), tokens_(tokens_of(source)), edits_(tokens_.size()) {
        steps_before_.push_back(0);
        for (const Token& token : tokens_) {
            steps_before_.push_back(steps_before_.back() + (token.source == "{" ? steps_per_table : 1));
            if (!done_.refusal) done_.refusal = refusal_of(token);
        }
    }

    Rewritten run() {
        functions_.emplace_back();
        block();
        std::string& out = done_.source;
        for (const std::string_view name : operator_names) out.append(out.empty() ? "local " : ",").append(name);
        out += "=... return function(...) " + function_opening(0, false);
        size_t copied = 0;
        for (size_t i = 0; i < tokens_.size(); ++i) {
            const auto start = static_cast<size_t>(tokens_[i].source.data() - source_.data());
            out.append(source_.substr(copied, start - copied)).append(edits_[i].before);
            out.append(edits_[i].instead.empty() ? tokens_[i].source : edits_[i].instead).append(edits_[i].after);
            copied = start + tokens_[i].source.size();
        }
        out += "\nend";
        return std::move(done_);
    }

private:
    struct Edit {
        std::string before;
        std::string_view instead;
        std::string after;
    };
    struct Local {
        std::string_view name;
        size_t function;
        std::optional<size_t> row_of;  // the world call that gave its value
    };
    struct Function {
        bool is_assigned_from_within = false;  // one of its locals is, by a function inside it
        std::vector<size_t> labels;            // the tokens of those that are in scope
    };
    struct Expression {
        enum class Kind : uint8_t { other, name, field, text };

        size_t first;
        Kind kind = Kind::other;
        size_t end_of_table = 0;  // for a field, the last token of what it is a field of
        std::optional<size_t> world_call;
        std::vector<Mention> keys;
    };

    bool is_at(std::string_view word) const { return tokens_[next_].source == word; }
    bool take(std::string_view word) {
        const bool is_there = is_at(word);
        if (is_there) ++next_;
        return is_there;
    }
    Mention mention(size_t token) const { return {std::string(tokens_[token].source), tokens_[token].line}; }
    void put_before(size_t token, const std::string& text) { edits_[token].before.insert(0, " " + text); }

    std::string step_from(size_t first, std::string_view more = {}) const {
        const size_t steps = std::max(steps_before_[next_] - steps_before_[first], least_steps);
        return " _B_step(" + std::to_string(steps) + std::string(more) + "); ";
    }
    static std::string era_of(size_t function) { return "_B_era" + std::to_string(function); }
    std::string function_opening(size_t first, bool is_variadic) const {
        std::string step = step_from(first, is_variadic ? ",..." : "");
        if (!functions_.back().is_assigned_from_within) return step;
        return step + "local " + era_of(functions_.size() - 1) + "=_B_loading(); ";
    }

    void declare(std::string_view name, std::optional<size_t> row_of = {}) {
        locals_.push_back({name, functions_.size() - 1, row_of});
    }
    Local* find_local(std::string_view name) {
        const auto found = std::find_if(locals_.rbegin(), locals_.rend(), [&](auto& one) { return one.name == name; });
        return found != locals_.rend() ? &*found : nullptr;
    }

    bool is_at_end_of_block() const {
        return is_at("") || is_at("end") || is_at("until") || is_at("else") || is_at("elseif");
    }
    void statements() {
        const size_t labels = functions_.back().labels.size();
        while (!is_at_end_of_block()) statement();
        functions_.back().labels.resize(labels);
    }
    void block() {
        const size_t outer = locals_.size();
        statements();
        locals_.resize(outer);
    }

    void statement() {
        const size_t first = next_;
        if (take(";") || take("break")) return;
        if (take("if")) return conditional();
        if (take("for")) return for_loop(first);
        if (take("repeat")) return repeat_loop(first);
        if (take("function")) return named_function(first);
        if (take("local")) return local_declaration();
        if (take("goto")) return jump(first);
        if (take("while")) {
            expression();
            loop_body(first);
        } else if (take("do")) {
            block();
            ++next_;
        } else if (take("::")) {
            functions_.back().labels.push_back(next_);
            next_ += 2;
        } else if (take("return")) {
            if (!is_at_end_of_block() && !is_at(";")) expressions();
        } else {
            call_or_assignment();
            // The statement before may now end in a parenthesis, which this one would call.
            if (tokens_[first].source == "(") put_before(first, ";");
        }
    }

    void conditional() {
        do {
            expression();
            ++next_;
            block();
        } while (take("elseif"));
        if (take("else")) block();
        ++next_;
    }

    void loop_body(size_t first) {
        const size_t opening = next_++;
        block();
        edits_[opening].after += step_from(first);
        ++next_;
    }

    void for_loop(size_t first) {
        std::vector<std::string_view> variables{tokens_[next_++].source};
        while (take(",")) variables.push_back(tokens_[next_++].source);
        ++next_;
        const std::optional<size_t> call = expressions().back().world_call;
        const bool is_each = call && done_.mentions.world_calls[*call].method.name == "each";
        for (size_t i = 0; i < variables.size(); ++i) declare(variables[i], is_each && i == 1 ? call : std::nullopt);
        loop_body(first);
        locals_.resize(locals_.size() - variables.size());
    }

    void repeat_loop(size_t first) {
        const size_t outer = locals_.size();
        statements();
        ++next_;
        expression();
        locals_.resize(outer);
        edits_[first].after += step_from(first);
    }

    // Only a jump backward can make a loop.
    void jump(size_t first) {
        const std::string_view name = tokens_[next_++].source;
        for (const size_t label : functions_.back().labels) {
            if (tokens_[label].source == name) put_before(first, step_from(label));
        }
    }

    // `function a.b:c()` becomes `a.b.c = function(self)`, so that what is checked is what is assigned to.
    void named_function(size_t first) {
        const size_t name = next_++;
        while (is_at(".") || is_at(":")) next_ += 2;
        const size_t separator = next_ - 2;
        const bool is_method = tokens_[separator].source == ":";
        if (separator < name) {
            guard_variable(first, name);
        } else {
            edits_[first].instead = "_B_write(";
            edits_[separator].instead = ").";
            edits_[next_].before = "=function";
            if (is_method) edits_[next_].after = tokens_[next_ + 1].source == ")" ? "self" : "self,";
        }
        function_body(is_method);
    }

    void function_body(bool is_method) {
        const size_t first = next_++;
        const size_t outer = locals_.size();
        functions_.emplace_back();
        if (is_method) declare("self");
        bool is_variadic = false;
        for (; !is_at(")"); ++next_) {
            is_variadic = is_at("...");
            if (tokens_[next_].kind == Token::Kind::name) declare(tokens_[next_].source);
        }
        const size_t opening = next_++;
        statements();
        edits_[opening].after += function_opening(first, is_variadic);
        ++next_;
        functions_.pop_back();
        locals_.resize(outer);
    }

    void local_declaration() {
        if (take("function")) {
            declare(tokens_[next_++].source);
            return function_body(false);
        }
        std::vector<std::string_view> variables;
        do {
            variables.push_back(tokens_[next_++].source);
            if (take("<")) next_ += 2;
        } while (take(","));
        const std::vector<Expression> values = take("=") ? expressions() : std::vector<Expression>{};
        for (size_t i = 0; i < variables.size(); ++i) {
            const std::optional<size_t> call = i < values.size() ? values[i].world_call : std::nullopt;
            const std::string method = call ? done_.mentions.world_calls[*call].method.name : "";
            declare(variables[i], method == "get" || method == "single" ? call : std::nullopt);
        }
    }

    void guard_variable(size_t statement, size_t token) {
        const std::string name(tokens_[token].source);
        Local* local = find_local(name);
        if (local == nullptr) return put_before(statement, "_B_global('" + name + "'); ");
        local->row_of.reset();
        if (local->function + 1 == functions_.size()) return;
        functions_[local->function].is_assigned_from_within = true;
        put_before(statement, "_B_upvalue(" + era_of(local->function) + ",'" + name + "'); ");
    }

    void call_or_assignment() {
        const size_t first = next_;
        std::vector<Expression> targets{suffixed(true)};
        while (take(",")) targets.push_back(suffixed(true));
        if (!take("=")) return;
        expressions();
        for (const Expression& target : targets) {
            if (target.kind != Expression::Kind::field) continue;
            put_before(target.first, "_B_write(");
            edits_[target.end_of_table].after += ")";
        }
        for (const Expression& target : targets) {
            if (target.kind == Expression::Kind::name) guard_variable(first, target.first);
        }
    }

    std::vector<Expression> expressions() {
        std::vector<Expression> list{expression()};
        while (take(",")) list.push_back(expression());
        return list;
    }

    Expression expression(int limit = 0) {
        const size_t first = next_;
        Expression left = operand();
        for (int priority = 0; (priority = priority_of(tokens_[next_])) > limit; left = {first}) {
            if (priority == join_priority) {
                as_call(first, "_B_join(", "..", join_priority);
            } else if (priority == power_priority) {
                as_call(first, "_B_power(", "^", power_priority - 1);
            } else {
                ++next_;
                expression(priority);
            }
        }
        return left;
    }

    // The nil keeps a call that comes last to one value.
    void as_call(size_t first, const std::string& opening, std::string_view symbol, int limit) {
        put_before(first, opening);
        while (take(symbol)) {
            edits_[next_ - 1].instead = ",";
            expression(limit);
        }
        edits_[next_ - 1].after += ",nil)";
    }

    Expression operand() {
        const size_t first = next_;
        if (take("#")) {
            expression(unary_priority);
            edits_[first].instead = " _B_length(";
            edits_[next_ - 1].after += ")";
        } else if (take("not") || take("-") || take("~")) {
            expression(unary_priority);
        } else if (take("function")) {
            function_body(false);
        } else if (is_at("{")) {
            return table();
        } else if (tokens_[first].kind == Token::Kind::name || is_at("(")) {
            return suffixed(false);
        } else {
            ++next_;
        }
        return {first, tokens_[first].kind == Token::Kind::text ? Expression::Kind::text : Expression::Kind::other};
    }

    Expression table() {
        Expression made{next_++};
        while (!take("}")) {
            if (tokens_[next_].kind == Token::Kind::name && tokens_[next_ + 1].source == "=") {
                made.keys.push_back(mention(next_));
                next_ += 2;
            } else if (take("[")) {
                expression();
                next_ += 2;
            }
            expression();
            if (!take(",")) take(";");
        }
        return made;
    }

    std::vector<Expression> arguments() {
        if (is_at("{") || tokens_[next_].kind == Token::Kind::text) return {operand()};
        ++next_;
        std::vector<Expression> list = is_at(")") ? std::vector<Expression>{} : expressions();
        ++next_;
        return list;
    }

    void note_use(size_t name, bool begins_statement) {
        const Local* local = find_local(tokens_[name].source);
        const bool is_assigned = begins_statement && (is_at("=") || is_at(","));
        if (local == nullptr && !is_assigned) done_.mentions.globals.push_back(mention(name));
        if (!is_at(".")) return;
        if (local == nullptr) done_.mentions.members.emplace_back(tokens_[name].source, mention(next_ + 1));
        if (local != nullptr && local->row_of)
            done_.mentions.world_calls[*local->row_of].fields.push_back(mention(next_ + 1));
    }

    size_t note_world_call(size_t method, const std::vector<Expression>& given) {
        WorldCall call{mention(method)};
        for (const Expression& argument : given) {
            const std::string_view text = tokens_[argument.first].source;
            const bool is_plain = argument.kind == Expression::Kind::text && text.find_first_of("[\\") == text.npos;
            call.texts.push_back(is_plain ? std::optional<std::string>(text.substr(1, text.size() - 2)) : std::nullopt);
            call.keys = argument.keys;
        }
        done_.mentions.world_calls.push_back(std::move(call));
        return done_.mentions.world_calls.size() - 1;
    }

    Expression suffixed(bool begins_statement) {
        const size_t first = next_++;
        Expression made{first, Expression::Kind::name};
        if (tokens_[first].source == "(") {
            expression();
            ++next_;
            made = {first};
        } else {
            note_use(first, begins_statement);
        }
        for (;;) {
            const size_t before = next_ - 1;
            if (take(".") || take("[")) {
                if (tokens_[before + 1].source == "[") expression();
                ++next_;
                made = {first, Expression::Kind::field, before};
            } else if (take(":")) {
                const size_t method = next_++;
                const std::vector<Expression> given = arguments();
                made = {first};
                if (before == first && tokens_[first].source == "world")
                    made.world_call = note_world_call(method, given);
            } else if (is_at("(") || is_at("{") || tokens_[next_].kind == Token::Kind::text) {
                arguments();
                made = {first};
            } else {
                return made;
            }
        }
    }

    std::string_view source_;
    std::vector<Token> tokens_;
    std::vector<Edit> edits_;
    std::vector<size_t> steps_before_;
    size_t next_ = 0;
    std::vector<Local> locals_;
    std::vector<Function> functions_;
    Rewritten done_;
};

}  // namespace

Rewritten rewrite(std::string_view source) { return Rewriter(source).run(); }

}  // namespace borough::lua
