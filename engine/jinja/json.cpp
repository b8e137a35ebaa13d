#include "jinja/json.h"

#include "jinja/python/access.h"
#include "jinja/python/budget.h"
#include "jinja/python/comparison.h"
#include "jinja/python/printing.h"
#include "jinja/python/text_builder.h"

#include <nlohmann/json.hpp>

#include <cmath>

namespace daybook::jinja {
namespace {

class JsonWriter {
public:
    explicit JsonWriter(const JsonStyle& style) : m_style(style) {}

    const std::string& text() const { return m_out.text(); }

    void write(const Value& value, int depth) {
        Budget::spend(1);
        if (depth > maxValueDepth)
            raise("A value is circular, or nested too deeply to be written as JSON");
        if (value.isString())
            writeString(value.asString());
        else if (isPlainSequence(value))
            writeItems("[]", value.asList(), depth, [&](const Value& item) { write(item, depth + 1); });
        else if (isMapping(value))
            writeObject(toDict(value), depth);
        else
            m_out.append(scalarText(value));
    }

private:
    static std::string scalarText(const Value& value) {
        if (value.isFloat() && !std::isfinite(value.asFloat()))
            return std::isnan(value.asFloat()) ? "NaN" : value.asFloat() > 0 ? "Infinity" : "-Infinity";
        if (value.isBool())
            return value.truthy() ? "true" : "false";
        if (!defined(value).isNone() && !value.isNumber())
            raise("A '{}' cannot be written as JSON", value.typeName());
        return value.isNone() ? "null" : value.repr();
    }

    void writeString(const std::string& text) {
        Budget::spendOnText(text.size());
        m_out.append(nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace));
    }

    void writeObject(const Dict& entries, int depth) {
        const List pairs = pairsOf(entries);
        writeItems("{}", m_style.sortKeys ? sortedBy(pairs, entries.keys(), false) : pairs, depth,
                   [&](const Value& pair) {
                       const Value& key = pair.asList()[0];
                       writeString(key.isString() ? key.asString() : scalarText(key));
                       m_out.append(": ");
                       write(pair.asList()[1], depth + 1);
                   });
    }

    template <class WriteItem>
    void writeItems(std::string_view brackets, const List& items, int depth, WriteItem writeItem) {
        m_out.append(brackets.substr(0, 1));
        for (const Value& item : items) {
            if (&item != items.data())
                m_out.append(m_style.indent ? "," : ", ");
            startLine(depth + 1);
            writeItem(item);
        }
        if (!items.empty())
            startLine(depth);
        m_out.append(brackets.substr(1));
    }

    void startLine(int depth) {
        if (!m_style.indent)
            return;
        m_out.append("\n");
        m_out.appendRepeated(" ", std::int64_t{*m_style.indent} * depth);
    }

    JsonStyle m_style;
    TextBuilder m_out;
};

/// Builds values straight from the parser's events.
class JsonReader final : public nlohmann::json::json_sax_t {
public:
    Value result() const { return m_open.front().container.asList().front(); }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override {
        return add(value <= INT64_MAX ? Value(value) : Value(static_cast<double>(value)));
    }
    bool number_float(number_float_t value, const string_t&) override { return add(value); }
    bool string(string_t& value) override { return add(std::move(value)); }
    bool binary(binary_t&) override { return false; }
    bool start_object(std::size_t) override { return open(Dict()); }
    bool start_array(std::size_t) override { return open(List()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }
    bool key(string_t& name) override {
        m_open.back().key = std::move(name);
        return true;
    }
    bool parse_error(std::size_t offset, const std::string&, const nlohmann::json::exception&) override {
        raise("The text is not JSON: it goes wrong at character {}", offset);
    }

private:
    struct Open {
        Value container;
        Value key;
    };

    bool add(Value value) {
        Budget::spend(2);
        const auto& [container, key] = m_open.back();
        if (container.isDict())
            container.asDict().set(key, std::move(value));
        else
            container.asList().push_back(std::move(value));
        return true;
    }

    bool open(const Value& container) {
        add(container);
        m_open.push_back({container, {}});
        return true;
    }

    bool close() {
        m_open.pop_back();
        return true;
    }

    std::vector<Open> m_open{{List(), {}}};
};

} // namespace

Result<std::string> toJson(const Value& value, const JsonStyle& style) {
    return caught([&] {
        JsonWriter writer(style);
        writer.write(value, 0);
        return writer.text();
    });
}

Result<Value> fromJson(std::string_view text) {
    return caught([&] {
        JsonReader reader;
        nlohmann::json::sax_parse(text, &reader);
        return reader.result();
    });
}

} // namespace daybook::jinja
