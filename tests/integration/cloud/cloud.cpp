#include "integration/cloud/cloud.h"

#include "base/text.h"
#include "support/project.h"

#include <QRegularExpression>
#include <fmt/format.h>

namespace daybook::test {

Cloud::Cloud(std::string_view output, std::string name) : m_name(std::move(name)) {
    folder.write("dbt_project.yml", "name: shop\nprofile: shop\n");
    folder.write("profiles.yml", fmt::format("shop:\n  target: dev\n  outputs:\n    dev: {}\n", output));
    folder.write(
        "models/sources.yml",
        "sources: [{name: raw, database: lake, tables: [{name: events, config: {event_time: created_at}}]}]");
}

void Cloud::model(std::string_view configs, std::string_view select) {
    folder.write("models/" + m_name + ".sql", fmt::format("{{{{ config({}) }}}}\n{}", configs, select));
}

Workspace Cloud::open(const RunRequest& request) {
    LoadOptions options;
    options.projectDir = folder.path();
    options.profilesDir = folder.path();
    options.fullRefresh = request.fullRefresh;
    Workspace workspace = must(openWorkspace(options, utc("2024-04-03 09:00")));
    workspace.connect = warehouse.connector();
    return workspace;
}

Plan Cloud::plan(const RunRequest& request) {
    return must(prepareRun(open(request), request)).plan;
}

std::string Cloud::run(const RunRequest& request, Outcome expected) {
    const Workspace workspace = open(request);
    const PreparedRun prepared = must(prepareRun(workspace, request));
    warehouse.clear();
    const RunSummary summary = must(executeRun(workspace, prepared, [](const RunEvent&) {}));
    messages = test::messages(summary);
    EXPECT_EQ(outcomeName(summary.outcome), outcomeName(expected)) << messages;
    static const QRegularExpression token("(?<=_)[0-9a-f]{12}\\b");
    static const QRegularExpression lookup("^select .*information_schema|^describe table",
                                           QRegularExpression::CaseInsensitiveOption);
    std::string text = "\n";
    for (const std::string& statement : warehouse.statements())
        if (QString line = QString::fromStdString(statement).simplified(); !line.contains(lookup))
            text += line.replace(token, "RUN").toStdString() + "\n";
    return text;
}

} // namespace daybook::test
