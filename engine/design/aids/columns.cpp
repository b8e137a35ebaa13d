#include "design/aids/columns.h"

#include "base/containers.h"
#include "base/text.h"
#include "design/aids/colouring.h"

#include <QRegularExpression>

namespace daybook::design {

std::vector<Column> columnsOf(const Workspace& workspace, const Node& node) {
    std::vector<Column> columns = workspace.catalog->knownColumns(node.relation);
    if (columns.empty())
        for (const DocumentedColumn& column : node.columns)
            columns.push_back({column.name, column.dataType});
    return columns;
}

std::vector<Column> timeColumns(std::vector<Column> columns) {
    static const QRegularExpression timely("_(at|on|ts)\\b|date|time|(\\b|_)(day|hour|month)\\b",
                                           QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression bookkeeping("^_|load|updat|modif|delet|sync",
                                                QRegularExpression::CaseInsensitiveOption);
    std::erase_if(columns, [](const Column& column) {
        return column.timeKind == TimeKind::NotTime ||
               (column.timeKind == TimeKind::Unknown &&
                !QString::fromStdString(column.name + " " + column.type).contains(timely));
    });
    std::vector<Column> likely;
    std::vector<Column> unlikely;
    for (Column& column : columns)
        (QString::fromStdString(column.name).contains(bookkeeping) ? unlikely : likely)
            .push_back(std::move(column));
    append(likely, unlikely);
    return likely;
}

std::string columnSql(const Dialect& dialect, const std::string& name) {
    static const QRegularExpression bare("\\A[A-Za-z_][A-Za-z0-9_]*\\z");
    const std::string folded = dialect.flavour() == sql::Flavour::Snowflake ? toUpper(name) : toLower(name);
    const bool plain = name == folded && QString::fromStdString(name).contains(bare) && !isSqlKeyword(name);
    return plain ? toLower(name) : dialect.quote(name);
}

} // namespace daybook::design
