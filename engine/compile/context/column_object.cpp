#include "compile/context/column_object.h"

#include "base/text.h"
#include "compile/context/node_context.h"

#include <fmt/format.h>

#include <algorithm>

namespace daybook {
namespace {

using jinja::Arguments;
using jinja::Render;
using jinja::Value;

Value numberOrNone(std::optional<int> number) {
    return number ? Value(*number) : Value::none();
}

std::optional<int> optionalNumber(const Value& value) {
    return value.isInteger() ? std::optional(static_cast<int>(value.asInt())) : std::nullopt;
}

std::string numericType(const std::string& type, std::optional<int> precision, std::optional<int> scale) {
    return precision && scale ? fmt::format("{}({},{})", type, *precision, *scale) : type;
}

std::string stringType(const Value& size) {
    return fmt::format("character varying({})", size.str());
}

std::string translatedType(const std::string& label, sql::Flavour flavour) {
    static const std::map<std::string, std::string> bigQuery = {
        {"TEXT", "STRING"}, {"FLOAT", "FLOAT64"}, {"INTEGER", "INT64"}};
    const std::string upper = toUpper(label);
    if (flavour == sql::Flavour::BigQuery)
        return bigQuery.contains(upper) ? bigQuery.at(upper) : label;
    return upper == "STRING" ? "TEXT" : label;
}

class ColumnObject final : public jinja::Object {
public:
    ColumnObject(Column column, sql::Flavour flavour, std::string quoted)
        : m_column(std::move(column)), m_flavour(flavour), m_quoted(std::move(quoted)) {}

    std::string_view typeName() const override { return "Column"; }
    std::string repr() const override { return fmt::format("<Column {} ({})>", m_column.name, dataType()); }

    std::partial_ordering compare(const Value& other) const override {
        const auto* column = other.as<ColumnObject>();
        return column && column->repr() == repr() ? std::partial_ordering::equivalent
                                                  : std::partial_ordering::unordered;
    }

    Result<Value> attribute(std::string_view name) override {
        if (name == "name" || name == "column")
            return m_column.name;
        if (name == "dtype")
            return m_column.baseType;
        if (name == "data_type")
            return dataType();
        if (name == "quoted")
            return m_quoted;
        if (name == "char_size")
            return numberOrNone(m_column.length);
        if (name == "numeric_precision")
            return numberOrNone(m_column.precision);
        if (name == "numeric_scale")
            return numberOrNone(m_column.scale);
        if (name == "literal")
            return method([this](Render&, const Arguments& arguments) -> Result<Value> {
                TRY_ASSIGN(const auto given, arguments.bind("literal", {"value"}));
                return fmt::format("cast({} as {})", given[0].str(), dataType());
            });
        const Value answer = answerTo(name);
        return answer.isMissing() ? answer : jinja::constantFunction(answer);
    }

private:
    bool isOneOf(std::initializer_list<std::string_view> types) const {
        return std::ranges::find(types, toLower(m_column.baseType)) != types.end();
    }
    bool isString() const {
        return isOneOf({"text", "character varying", "character", "varchar", "char", "string"});
    }
    bool isNumeric() const { return isOneOf({"numeric", "decimal", "number", "bignumeric"}); }
    bool isFloat() const { return isFloatType(m_column.baseType); }
    bool isInteger() const {
        return isOneOf({"smallint", "integer", "bigint", "int", "tinyint", "mediumint", "int2", "int4",
                        "int8", "int64", "smallserial", "serial", "bigserial"});
    }

    /// What a method without arguments gives.
    Value answerTo(std::string_view name) const {
        if (name == "is_string")
            return isString();
        if (name == "is_numeric")
            return isNumeric();
        if (name == "is_float")
            return isFloat();
        if (name == "is_integer")
            return isInteger();
        if (name == "is_number")
            return isNumeric() || isFloat() || isInteger();
        return name == "string_size" ? Value(m_column.length.value_or(256)) : Value();
    }

    std::string dataType() const {
        const bool isPostgres = m_flavour == sql::Flavour::Postgres;
        if (!isPostgres && !m_column.type.empty())
            return m_column.type;
        if (isString() && (m_column.length || (isPostgres && !isOneOf({"text", "character varying"}))))
            return stringType(answerTo("string_size"));
        return isNumeric() ? numericType(m_column.baseType, m_column.precision, m_column.scale)
                           : m_column.baseType;
    }

    Column m_column;
    sql::Flavour m_flavour;
    std::string m_quoted;
};

Value madeColumn(Render& render, Column column) {
    const Setup& setup = contextOf(render).scope.setup;
    std::string quoted = setup.dialect->quote(column.name);
    return columnValue(std::move(column), setup.flavour, std::move(quoted));
}

Result<Value> createColumn(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("Column.create", {"name", "label_or_dtype"}));
    return madeColumn(render,
                      {.name = given[0].str(),
                       .baseType = translatedType(given[1].str(), contextOf(render).scope.setup.flavour)});
}

Result<Value> describedColumn(Render& render, const Arguments& arguments) {
    TRY_ASSIGN(const auto given, arguments.bind("Column.from_description", {"name", "raw_data_type"}));
    const std::string type = given[1].str();
    const std::size_t open = std::min(type.find('('), type.size());
    Column column{.name = given[0].str(), .type = type, .baseType = type.substr(0, open)};
    std::vector<int> sizes;
    if (type.ends_with(')') && open < type.size()) {
        for (const std::string_view size :
             split(std::string_view(type).substr(open + 1, type.size() - open - 2), ","))
            sizes.push_back(static_cast<int>(parseInteger(trim(size)).value_or(0)));
    }
    if (sizes.size() == 1)
        column.length = sizes[0];
    if (sizes.size() == 2)
        std::tie(column.precision, column.scale) = std::pair(sizes[0], sizes[1]);
    return madeColumn(render, std::move(column));
}

class ColumnClass final : public jinja::Object {
public:
    std::string_view typeName() const override { return "type"; }
    bool isCallable() const override { return true; }
    Result<Value> attribute(std::string_view name) override { return m_methods.get(name); }

    Result<Value> call(Render& render, const Arguments& arguments) override {
        TRY_ASSIGN(const auto given,
                   arguments.bind("Column",
                                  {"column", "dtype", "char_size", "numeric_precision", "numeric_scale"}, 2));
        return madeColumn(render, {given[0].str(), "", given[1].str(), optionalNumber(given[2]),
                                   optionalNumber(given[3]), optionalNumber(given[4])});
    }

private:
    const jinja::Dict m_methods = {
        {"create", jinja::function(createColumn)},
        {"from_description", jinja::function(describedColumn)},
        {"translate_type", jinja::function([](Render& render, const Arguments& arguments) -> Result<Value> {
             TRY_ASSIGN(const auto given, arguments.bind("translate_type", {"dtype"}));
             return translatedType(given[0].str(), contextOf(render).scope.setup.flavour);
         })},
        {"string_type", jinja::function([](Render&, const Arguments& arguments) -> Result<Value> {
             TRY_ASSIGN(const auto given, arguments.bind("string_type", {"size"}));
             return stringType(given[0]);
         })},
        {"numeric_type", jinja::function([](Render& render, const Arguments& arguments) -> Result<Value> {
             TRY_ASSIGN(const auto given, arguments.bind("numeric_type", {"dtype", "precision", "scale"}));
             if (contextOf(render).scope.setup.flavour == sql::Flavour::BigQuery)
                 return given[0];
             return numericType(given[0].str(), optionalNumber(given[1]), optionalNumber(given[2]));
         })},
    };
};

} // namespace

Value columnValue(Column column, sql::Flavour flavour, std::string quotedName) {
    return std::make_shared<ColumnObject>(std::move(column), flavour, std::move(quotedName));
}

bool isFloatType(std::string_view type) {
    const std::string name = toLower(type);
    return name == "real" || name.starts_with("float") || name.starts_with("double");
}

Value columnClass() {
    return std::make_shared<ColumnClass>();
}

} // namespace daybook
