#include "game-sdk/lua/schemas.hpp"

#include "game-sdk/src/game_definition.hpp"
#include "sim/mechanics/audiences.hpp"

namespace borough::lua {
namespace {

constexpr size_t max_fields = 64;
constexpr size_t max_struct_bytes = 1024;
constexpr int64_t largest_integer = 1'000'000'000'000;
constexpr int64_t longest_text = 256;

template <class T>
constexpr FieldInfo info_for() {
    return detail::info_of(detail::Type<T>{});
}

constexpr auto type_names = names("integer", "ratio", "flag", "text", "choice", "entity", "tick", "metres", "seconds",
                                  "speed", "acceleration", "rate", "angle", "point", "velocity");
constexpr std::array<FieldInfo, type_names.size()> type_infos{
    FieldInfo{.scalar = Scalar::i64, .lowest = -largest_integer, .highest = largest_integer},
    info_for<Ratio>(),
    info_for<bool>(),
    info_for<Text<32>>(),
    FieldInfo{.unit = Unit::choice},
    info_for<EntityId>(),
    info_for<Tick>(),
    info_for<Metres>(),
    info_for<Seconds>(),
    info_for<Speed>(),
    info_for<Acceleration>(),
    info_for<Rate>(),
    info_for<Angle>(),
    info_for<Point>(),
    info_for<Velocity>()};

constexpr auto field_keys = names("type", "default", "min", "max", "size", "choices", "seen_by", "traced_as",
                                  "formerly", "required", "activity");

void narrow_range(FieldInfo& field, const Argument& declared) {
    for (const auto& [key, bound] : {std::pair("min", &field.lowest), {"max", &field.highest}}) {
        const Argument given = declared[key];
        if (!given) continue;
        if (field.unit != Unit::count && field.unit < Unit::ratio) given.refuse("left out for this type");
        const int64_t raw = field.unit == Unit::count ? given.integer(field.lowest, field.highest) : given.fixed();
        if (raw < field.lowest || raw > field.highest) given.refuse("within the range of its type, and in order");
        *bound = raw;
    }
}

// A default that is out of range would otherwise be clamped in silence.
void read_default(const FieldInfo& field, const Argument& given, uint8_t* cell) {
    if (!given) {
        for (size_t i = 0; i < field.count; ++i)
            write_scalar(field.scalar, cell, i, std::clamp<int64_t>(0, field.lowest, field.highest));
    } else if (const Status set = assign(field, given.value(), cell); !set) {
        throw BadInput("the default of " + in_quotes(field.name) + " " + set.error().message);
    }
}

}  // namespace

FieldInfo Schemas::typed_field(const Argument& declared) {
    declared.allow_only(field_keys);
    FieldInfo field = type_infos.at(declared["type"].choice(type_names));
    if (const Argument size = declared["size"]) {
        if (field.unit != Unit::text) size.refuse("left out, unless the type is \"text\"");
        field.count = static_cast<uint16_t>(size.integer(1, longest_text));
    }
    const Argument choices = declared["choices"];
    if (choices && field.unit != Unit::choice) choices.refuse("left out, unless the type is \"choice\"");
    if (field.unit != Unit::choice) return field;
    const Value words = choices ? choices.value() : Value{};
    if (words.kind != Value::Kind::texts || words.texts.size() > UINT8_MAX) choices.refuse("a list of 1 to 255 words");
    std::vector<std::string_view>& kept = choices_.emplace_back();
    for (const std::string& word : words.texts) {
        game::check_new_name("choice", word, std::ranges::count(kept, word) > 0);
        kept.push_back(keep(word));
    }
    field.choices = kept;
    field.highest = std::ssize(kept) - 1;
    return field;
}

void Schemas::add_field(Schema& schema, std::string_view name, const Argument& declared) {
    if (name.find('.') != std::string_view::npos) throw BadInput("the field " + in_quotes(name) + " cannot have a dot");
    if (declared.type() != LUA_TSTRING && declared.type() != LUA_TTABLE)
        declared.refuse(R"(a type, such as "integer", or a table with "type")");
    const bool is_type_alone = declared.type() == LUA_TSTRING;
    FieldInfo field = is_type_alone ? type_infos.at(declared.choice(type_names)) : typed_field(declared);
    if (is_type_alone && field.unit == Unit::choice) declared.refuse("a table with \"choices\"");
    field.name = keep(name);
    field.offset = static_cast<uint32_t>(schema.defaults.size());
    schema.defaults.resize(field.offset + field.size());
    if (!is_type_alone) {
        narrow_range(field, declared);
        read_default(field, declared["default"], schema.defaults.data() + field.offset);
        if (const Argument to = declared["seen_by"]) field.audience = Audience(to.choice(choice_names<Audience>));
        if (const Argument key = declared["traced_as"]) field.trace_key = keep(key.text());
        if (const Argument former = declared["formerly"]) field.former_name = keep(former.text());
        if (const Argument required = declared["required"]) field.required = required.flag();
        if (!field.trace_key.empty()) game::check_new_name("trace key", field.trace_key, false);
        if (const Argument activity = declared["activity"]; activity && activity.flag()) {
            field.spare = Spare::activity;
            field.audience = Audience::everyone;
        }
    }
    schema.fields.push_back(field);
}

const Schema& Schemas::declare(std::string_view name, const Argument& fields) {
    Schema schema{keep(name)};
    const std::vector<std::string_view> field_names = fields.names();
    if (field_names.size() > max_fields) throw BadInput(in_quotes(name) + " may have 64 fields at most");
    for (const std::string_view field : field_names) add_field(schema, field, fields[field]);
    if (schema.defaults.size() > max_struct_bytes) throw BadInput(in_quotes(name) + " may have 1024 bytes at most");
    // As an empty struct has.
    if (schema.defaults.empty()) schema.defaults.resize(1);
    return schemas_.emplace_back(std::move(schema));
}

const Schema& Schemas::with_key(const std::string& name, std::string_view key, const Schema& fields) {
    Schema& schema = schemas_.emplace_back(Schema{keep(name), fields.fields, fields.defaults});
    for (FieldInfo& field : schema.fields) {
        field.trace_key = {};
        field.spare = Spare::none;
    }
    FieldInfo& added = schema.fields.emplace_back(info_for<Name>());
    added.name = keep(key);
    added.offset = static_cast<uint32_t>(schema.defaults.size());
    schema.defaults.resize(added.offset + added.size());
    return schema;
}

}  // namespace borough::lua
