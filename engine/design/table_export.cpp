#include "design/table_export.h"

#include "base/text.h"

#include <QByteArray>

namespace daybook::design {
namespace {

bool looksLikeFormula(const std::string& value) {
    const std::string_view start = trim(value);
    if (start.empty() || std::string_view("=+-@").find(start.front()) == std::string_view::npos)
        return false;
    bool number = false;
    QByteArray::fromStdString(value).toDouble(&number);
    return !number;
}

std::string exportedField(const std::optional<std::string>& value) {
    if (!value)
        return {};
    const std::string text = looksLikeFormula(*value) ? "'" + *value : *value;
    // Some spreadsheets split at semicolons, after which a formula could start.
    const bool bare = !text.empty() && text.find_first_of(",;\"\t\r\n") == std::string::npos;
    return bare ? text : inQuotes(text, '"');
}

} // namespace

std::string toCsv(const QueryResult& table) {
    const auto heading = [](const ResultColumn& column) { return exportedField(column.name); };
    std::string csv = "\xEF\xBB\xBF" + joinMapped(table.columns, ",", heading) + "\r\n";
    for (const Row& row : table.rows)
        csv += joinMapped(row, ",", exportedField) + "\r\n";
    return csv;
}

std::string toTabSeparated(const std::vector<Row>& rows) {
    return joinMapped(rows, "\n", [](const Row& row) { return joinMapped(row, "\t", exportedField); });
}

} // namespace daybook::design
