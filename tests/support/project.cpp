#include "support/project.h"

#include "base/text.h"

#include <fmt/format.h>

namespace daybook::test {

std::ostream& operator<<(std::ostream& stream, const CliResult& result) {
    return stream << "exit code " << result.exitCode << '\n' << result.out << result.err;
}

CliResult finish(QProcess& process) {
    constexpr int patienceMs = 300'000;
    if (process.state() != QProcess::NotRunning && !process.waitForFinished(patienceMs)) {
        process.kill();
        throw std::runtime_error("the process did not end: " + process.readAllStandardError().toStdString());
    }
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

std::string messages(const RunSummary& run) {
    return joinMapped(run.jobs, "\n", [](const JobFinished& job) { return job.message; });
}

std::string notes(const Plan& plan) {
    return joinMapped(plan.jobs, "\n", [](const Job& job) {
        return joinMapped(job.notes, "\n", [](const Note& note) { return note.text; });
    });
}

std::string microbatchCall(std::string_view eventTime, std::string_view arguments) {
    std::vector<std::string> all{"materialized='incremental'", "incremental_strategy='microbatch'"};
    for (const auto& [name, value] :
         {std::pair{"event_time=", eventTime}, {"batch_size=", "day"}, {"begin=", "2024-10-01"}})
        if (arguments.find(name) == std::string_view::npos)
            all.push_back(fmt::format("{}'{}'", name, value));
    if (!arguments.empty())
        all.emplace_back(arguments);
    return "{{ config(" + join(all, ", ") + ") }}\n";
}

TestProject::TestProject(const TestWarehouse& warehouse, int threads) : m_schema(warehouse.schema()) {
    write("dbt_project.yml", "name: shop\nversion: '1.0'\nprofile: shop\n");
    write("profiles.yml", warehouse.profilesYml("shop", threads));
}

void TestProject::model(std::string_view name, std::string_view sql) const {
    write(fmt::format("models/{}.sql", name), sql);
}

void TestProject::source(const std::string& table, const std::string& eventTime) {
    m_eventTimes[table] = eventTime;
    std::string yaml =
        fmt::format("version: 2\nsources:\n  - name: raw\n    schema: {}\n    tables:\n", m_schema);
    for (const auto& [name, column] : m_eventTimes) {
        yaml += fmt::format("      - name: {}\n", name);
        if (!column.empty())
            yaml += fmt::format("        config:\n          event_time: {}\n", column);
    }
    write("models/sources.yml", yaml);
}

Workspace TestProject::open(bool fullRefresh) const {
    return must(openWorkspace({.projectDir = m_folder.path(),
                               .profilesDir = m_folder.path(),
                               .vars = vars,
                               .fullRefresh = fullRefresh},
                              utc(now)));
}

Plan TestProject::plan(const RunRequest& request) const {
    return must(prepareRun(open(request.fullRefresh), request)).plan;
}

RunSummary TestProject::run(const RunRequest& request, const RunListener& listener,
                            std::stop_token stop) const {
    const Workspace workspace = open(request.fullRefresh);

    return must(executeRun(workspace, must(prepareRun(workspace, request)), listener, std::move(stop)));
}

std::unique_ptr<QProcess> TestProject::start(const std::vector<std::string>& arguments) const {
    QStringList words;
    for (const std::string& argument : arguments)
        words << QString::fromStdString(argument);
    words << "--now" << QString::fromStdString(now + "Z") << "--profiles-dir" << ".";
    if (!vars.empty())
        words << "--vars" << QString::fromStdString(vars);
    auto process = std::make_unique<QProcess>();
    process->setWorkingDirectory(QString::fromStdString(m_folder.path().string()));
    process->start(DAYBOOK_CLI, words);
    if (!process->waitForStarted())
        throw std::runtime_error(DAYBOOK_CLI " did not start: " + process->errorString().toStdString());
    return process;
}

} // namespace daybook::test
