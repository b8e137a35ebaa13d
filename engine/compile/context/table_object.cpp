#include "compile/context/table_object.h"

#include "base/text.h"
#include "compile/context/column_object.h"
#include "jinja/modules.h"
#include "jinja/operations.h"
#include "jinja/render.h"
#include "project/base_context.h"

#include <QByteArray>

#include <algorithm>

namespace daybook {
namespace {

using jinja::Arguments;
using jinja::constantFunction;
using jinja::Dict;
using jinja::List;
using jinja::Render;
using jinja::Value;

/// A number with more digits than a float holds stays text, which prints exactly.
Value decimalValue(const std::string& text) {
    if (const auto whole = parseInteger(text))
        return *whole;
    bool ok = false;
    const double number = QByteArray::fromStdString(text).toDouble(&ok);
    std::string_view digits = text;
    if (text.find('.') != std::string::npos)
        digits = digits.substr(0, digits.find_last_not_of('0') + 1);
    return ok && (digits.size() <= 16 || Value(number).str() == digits) ? Value(number) : Value(text);
}

Value cellValue(const std::optional<std::string>& cell, const ResultColumn& column) {
    const ValueKind kind = column.kind;
    if (!cell)
        return nullptr;
    if (kind == ValueKind::Decimal && isFloatType(column.typeName))
        return QByteArray::fromStdString(*cell).toDouble();
    if (kind == ValueKind::Integer || kind == ValueKind::Decimal)
        return decimalValue(*cell);
    if (kind == ValueKind::Boolean)
        return cell->find_first_of("1tT") == 0;
    const auto time = kind == ValueKind::Text ? std::nullopt : parseTime(*cell);
    if (!time)
        return *cell;
    return kind == ValueKind::Date ? jinja::dateValue(time->wall) : jinja::datetimeValue(*time);
}

/// Values that are found by position or by name: a row, a column, or a table's rows or columns.
class MappedSequence final : public jinja::Object {
public:
    MappedSequence(List values, std::shared_ptr<const List> keys, Dict attributes = {})
        : m_values(std::move(values)), m_keys(std::move(keys)), m_attributes(std::move(attributes)) {}

    std::string_view typeName() const override { return "MappedSequence"; }
    std::optional<List> iterate() override { return m_values; }
    bool truthy() const override { return !m_values.empty(); }
    std::string repr() const override { return Value::tuple(m_values).repr(); }

    std::partial_ordering compare(const Value& other) const override {
        const auto items = other.isString() ? List() : jinja::itemsOf(other).value_or(List());
        return !items.empty() && items == m_values ? std::partial_ordering::equivalent
                                                   : std::partial_ordering::unordered;
    }

    Result<Value> item(const Value& key) override {
        std::int64_t index = std::ssize(m_values);
        if (key.isInteger())
            index = key.asInt() < 0 ? index + key.asInt() : key.asInt();
        else if (m_keys)
            index = std::ranges::find(*m_keys, key) - m_keys->begin();
        return index >= 0 && index < std::ssize(m_values) ? m_values[index] : Value();
    }

    Result<Value> attribute(std::string_view name) override {
        if (name == "values")
            return constantFunction(Value::tuple(m_values));
        if (name == "keys")
            return constantFunction(m_keys ? Value::tuple(*m_keys) : Value::none());
        if (name == "items")
            return constantFunction(Value::tuple(pairs()));
        if (name == "dict")
            return constantFunction(jinja::dictOf(pairs()).value_or(Dict()));
        if (name == "values_distinct")
            return constantFunction(Value::tuple(Value::set(m_values).asDict().keys()));
        if (name == "values_without_nulls") {
            List values = m_values;
            std::erase_if(values, std::mem_fn(&Value::isNone));
            return constantFunction(Value::tuple(std::move(values)));
        }
        if (name == "get")
            return method([this](Render&, const Arguments& arguments) -> Result<Value> {
                TRY_ASSIGN(const auto given, arguments.bind("get", {"key", "default"}, 1));
                TRY_ASSIGN(const Value found, item(given[0]));
                return !found.isMissing() ? found : given[1].isMissing() ? Value::none() : given[1];
            });
        return m_attributes.get(name);
    }

private:
    List pairs() const {
        List all;
        for (std::size_t i = 0; m_keys && i < m_values.size(); ++i)
            all.push_back(Value::tuple({(*m_keys)[i], m_values[i]}));
        return all;
    }

    List m_values;
    std::shared_ptr<const List> m_keys;
    Dict m_attributes;
};

class TableObject final : public jinja::Object {
public:
    TableObject(List names, std::vector<List> cells)
        : m_names(std::make_shared<const List>(std::move(names))), m_cells(std::move(cells)) {
        List rows;
        for (const List& row : m_cells)
            rows.emplace_back(std::make_shared<MappedSequence>(row, m_names));
        m_rows = std::make_shared<MappedSequence>(std::move(rows), nullptr);
    }

    std::string_view typeName() const override { return "Table"; }
    std::optional<List> iterate() override { return m_rows->iterate(); }
    bool truthy() const override { return !m_cells.empty(); }
    Result<Value> item(const Value& key) override { return m_rows->item(key); }

    Result<Value> attribute(std::string_view name) override {
        if (name == "rows")
            return m_rows;
        if (name == "columns")
            return columns();
        if (name == "column_names")
            return Value::tuple(*m_names);
        if (name == "select" || name == "exclude")
            return method([this, keeps = name == "select"](Render&, const Arguments& given) {
                return narrowed(given, keeps);
            });
        if (name == "rename")
            return method([this](Render&, const Arguments& given) { return renamed(given); });
        if (name == "limit")
            return method([this](Render&, const Arguments& arguments) -> Result<Value> {
                TRY_ASSIGN(const auto given, arguments.bind("limit", {"start_or_stop"}));
                const auto count = std::clamp<std::int64_t>(given[0].isInteger() ? given[0].asInt() : 0, 0,
                                                            std::ssize(m_cells));
                return std::make_shared<TableObject>(*m_names,
                                                     std::vector(m_cells.begin(), m_cells.begin() + count));
            });
        if (name == "print_table" || name == "print_csv")
            return method([this](Render& render, const Arguments&) { return print(render); });
        return Value();
    }

private:
    Value columns() {
        if (!m_columns) {
            List all;
            for (std::size_t i = 0; i < m_names->size(); ++i) {
                List values;
                for (const List& row : m_cells)
                    values.push_back(row[i]);
                all.emplace_back(std::make_shared<MappedSequence>(
                    std::move(values), nullptr, Dict{{"name", (*m_names)[i]}, {"index", i}}));
            }
            m_columns = std::make_shared<MappedSequence>(std::move(all), m_names);
        }
        return m_columns;
    }

    Result<Value> narrowed(const Arguments& arguments, bool keeps) const {
        TRY_ASSIGN(const auto given, arguments.bind("select", {"key"}));
        const List named = given[0].isSequence() ? given[0].asList() : List{given[0]};
        List names = keeps ? named : *m_names;
        std::erase_if(names, [&](const Value& name) {
            return !keeps && std::ranges::find(named, name) != named.end();
        });
        std::vector<List> cells(m_cells.size());
        for (const Value& name : names) {
            const auto index = std::ranges::find(*m_names, name) - m_names->begin();
            if (index == std::ssize(*m_names))
                return fail("the table has no column " + name.repr());
            for (std::size_t row = 0; row < cells.size(); ++row)
                cells[row].push_back(m_cells[row][index]);
        }
        return std::make_shared<TableObject>(std::move(names), std::move(cells));
    }

    Result<Value> renamed(const Arguments& arguments) const {
        TRY_ASSIGN(const auto given, arguments.bind("rename", {"column_names"}));
        List names = *m_names;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (given[0].isSequence() && i < given[0].asList().size())
                names[i] = given[0].asList()[i];
            else if (const Value name = given[0].get(names[i].str()); !name.isMissing())
                names[i] = name;
        }
        return std::make_shared<TableObject>(std::move(names), m_cells);
    }

    Result<Value> print(Render& render) const {
        const auto line = [](const List& cells) {
            return joinMapped(cells, " | ", std::mem_fn(&Value::str));
        };
        dynamic_cast<BaseContext&>(render.context())
            .log(line(*m_names) + "\n" + joinMapped(m_cells, "\n", line));
        return nullptr;
    }

    std::shared_ptr<const List> m_names;
    std::vector<List> m_cells;
    std::shared_ptr<MappedSequence> m_rows;
    std::shared_ptr<MappedSequence> m_columns;
};

} // namespace

Value tableValue(const QueryResult& result) {
    List names;
    for (const ResultColumn& column : result.columns)
        names.emplace_back(column.name);
    std::vector<List> cells;
    for (const Row& row : result.rows) {
        List& values = cells.emplace_back();
        for (std::size_t i = 0; i < row.size(); ++i)
            values.push_back(cellValue(row[i], result.columns[i]));
    }
    return std::make_shared<TableObject>(std::move(names), std::move(cells));
}

Value storedResultValue(const Value& response, const Value& table) {
    List data;
    for (const Value& row : jinja::itemsOf(table).value_or(List()))
        data.push_back(Value::tuple(jinja::itemsOf(row).value_or(List())));
    return Dict{{"table", table}, {"data", std::move(data)}, {"response", response}};
}

Value statementResultValue(const QueryResult& result) {
    const std::int64_t count = result.rowsAffected.value_or(std::ssize(result.rows));
    return storedResultValue(Dict{{"_message", "OK"}, {"code", "OK"}, {"rows_affected", count}},
                             tableValue(result));
}

} // namespace daybook
