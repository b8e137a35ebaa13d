#include "connection/bigquery/column_types.h"

#include "base/text.h"
#include "connection/cloud/http.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <map>

namespace daybook {
namespace {

std::string quotedIfNeeded(const std::string& name) {
    static const QRegularExpression bare(
        "^(?!(all|and|any|array|as|asc|assert_rows_modified|at|between|by|case|cast|collate|contains|create|cross|"
        "cube|current|default|define|desc|distinct|else|end|enum|escape|except|exclude|exists|extract|false|fetch|"
        "following|for|from|full|graph_table|group|grouping|groups|hash|having|if|ignore|in|inner|intersect|"
        "interval|into|is|join|lateral|left|like|limit|lookup|merge|natural|new|no|not|null|nulls|of|on|or|order|"
        "outer|over|partition|preceding|proto|qualify|range|recursive|respect|right|rollup|rows|select|set|some|"
        "struct|tablesample|then|to|treat|true|unbounded|union|unnest|using|when|where|window|with|within)$)"
        "[a-z_][a-z_0-9]*$",
        QRegularExpression::CaseInsensitiveOption);
    return bare.match(QString::fromStdString(name)).hasMatch() ? name : '`' + name + '`';
}

} // namespace

/// The API names types as legacy SQL did.
std::string ddlTypeOf(const nlohmann::json& field) {
    static const std::map<std::string, std::string> renamed{
        {"INTEGER", "INT64"}, {"FLOAT", "FLOAT64"}, {"BOOLEAN", "BOOL"}, {"RECORD", "STRUCT"}};
    const auto definition = [](const nlohmann::json& member) {
        return quotedIfNeeded(textAt(member, "/name")) + " " + ddlTypeOf(member);
    };
    std::string type = textAt(field, "/type");
    if (const auto found = renamed.find(type); found != renamed.end())
        type = found->second;
    if (type == "STRUCT")
        type +=
            fmt::format("<{}>", joinMapped(field.value("fields", nlohmann::json::array()), ", ", definition));
    if (type == "RANGE")
        type += fmt::format("<{}>", textAt(field, "/rangeElementType/type"));
    return textAt(field, "/mode") == "REPEATED" ? "ARRAY<" + type + ">" : type;
}

} // namespace daybook
