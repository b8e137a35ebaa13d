#include "options.h"

#include "base/text.h"
#include "commands.h"
#include "console.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace daybook::cli {
namespace {

/// Declares the commands and their flags.
class Grammar {
public:
    Grammar(CLI::App& program, Options& options) : m_program(program), m_options(options) {}

    void declare() {
        addProjectFlags(m_program);
        declareRuns();
        declareBackfill();
        declareLooking();
        declareHistory();
        CLI::App& demo = *m_program.add_subcommand("demo", "Write the demo project and build its warehouse");
        demo.add_option("DIR", m_options.demoFolder, "A new or empty folder")->required()->type_name("");
        addCommonFlags(demo);
        demo.callback([this] { m_options.handler = demoCommand; });
    }

private:
    void addCommonFlags(CLI::App& command, const std::vector<std::string>& outputs = {"text", "json"}) {
        command.add_option("--now", m_options.now, "The time to take as now; UTC unless it has an offset")
            ->type_name("TIME");
        command.add_option("--output", m_options.output, "How to print the result")
            ->check(CLI::IsMember(outputs).description(""))
            ->type_name(join(outputs, "|"));
        command.add_flag("-q,--quiet", m_options.quiet, "Print only errors and what was asked for");
    }

    void addProjectFlags(CLI::App& command, const std::vector<std::string>& outputs = {"text", "json"}) {
        LoadOptions& load = m_options.load;
        command.add_option("--project-dir", load.projectDir, "The folder of dbt_project.yml")
            ->type_name("DIR");
        command.add_option("--profiles-dir", load.profilesDir, "The folder of profiles.yml")
            ->type_name("DIR");
        command.add_option("-t,--target", load.target, "The profile's target to use")->type_name("NAME");
        command.add_option("--target-path", load.targetPath, "Where compiled SQL goes")->type_name("DIR");
        command.add_option("--vars", load.vars, "Values for var(), such as '{region: east}'")
            ->type_name("YAML");
        command.add_option("--threads", load.threads, "How many connections to use")
            ->check(CLI::Range(1, maxThreads).description(""))
            ->type_name("N");
        addCommonFlags(command, outputs);
    }

    CLI::App& add(const std::string& name, const std::string& purpose, Handler handler,
                  const std::vector<std::string>& outputs = {"text", "json"}) {
        CLI::App& command = *m_program.add_subcommand(name, purpose);
        addProjectFlags(command, outputs);
        command.preparse_callback([this, name, handler](std::size_t) {
            m_options.handler = handler;
            m_options.load.command = name;
        });
        return command;
    }

    void addSelectionFlags(CLI::App& command) {
        Selection& selection = m_options.request.selection;
        command
            .add_option("-s,--select,-m,--models", selection.select, "What to take, in dbt's selector syntax")
            ->type_name("SELECTOR");
        command
            .add_option_function<std::string>(
                "--selector",
                [&selection](const std::string& name) { selection.select.push_back("selector:" + name); },
                "A selector of selectors.yml")
            ->type_name("NAME")
            ->excludes("--select");
        command.add_option("--exclude", selection.exclude, "What to leave out")->type_name("SELECTOR");
        command
            .add_option("--resource-type,--resource-types", selection.resourceTypes,
                        "Take only these, such as model or seed")
            ->type_name("TYPE");
    }

    void addRangeFlags(CLI::App& command) {
        RunRequest& request = m_options.request;
        command.add_option("--event-time-start", request.eventTimeStart, "The start of the batches to take")
            ->type_name("TIME");
        command.add_option("--event-time-end", request.eventTimeEnd, "Their end, which is left out")
            ->type_name("TIME");
    }

    void addFullRefreshFlag(CLI::App& command) {
        command.add_flag("-f,--full-refresh", m_options.load.fullRefresh,
                         "Build incremental models and seeds anew");
    }

    void addScanFlag(CLI::App& command) {
        command.add_flag("--scan", m_options.request.scan,
                         "Agree to count rows where the warehouse bills for it");
    }

    CLI::App& addRun(Command kind, const std::string& purpose) {
        CLI::App& command = add(std::string(commandName(kind)), purpose, runCommand);
        command.callback([this, kind] { m_options.request.command = kind; });
        addSelectionFlags(command);
        command.add_flag("--dry-run", m_options.dryRun,
                         "Print the plan with every statement, and change nothing");
        command.add_flag("-x,--fail-fast", m_options.request.failFast, "Stop at the first failure");
        if (kind != Command::Seed && kind != Command::Test) {
            command.add_flag("--allow-delete", m_options.request.allowDelete,
                             "Agree to the deletions that would hold a batch");
            command.add_flag("--newest-first", m_options.request.newestFirst,
                             "Take the latest batches first, where their order is free");
        }
        return command;
    }

    void declareRuns() {
        for (CLI::App* command :
             {&addRun(Command::Run, "Build models"),
              &addRun(Command::Build, "Load seeds, build models and test them, in the graph's order")}) {
            addRangeFlags(*command);
            addFullRefreshFlag(*command);
        }
        addFullRefreshFlag(addRun(Command::Seed, "Load CSV seeds"));
        addRun(Command::Test, "Run data tests");
        addRun(Command::Retry, "Run again whatever failed, was stopped or was interrupted");
    }

    void declareBackfill() {
        CLI::App& command = addRun(Command::Backfill, "Fill chosen batches, or those in a given state");
        StateFilter& states = m_options.request.states;
        command
            .add_option("--batches", m_options.request.batchList, "Such as 2024-10-06,2024-10-09..2024-10-12")
            ->type_name("LIST");
        command.add_flag("--missing", states.missing,
                         "Those whose inputs have rows while the table has none");
        command.add_flag("--stale", states.stale, "Those whose inputs have changed since they were built");
        command.add_flag("--outdated", states.outdated, "Those built from other SQL than today's");
        command.add_flag("--failed", states.failed, "Those whose last attempt failed or was stopped");
        addRangeFlags(command);
        addScanFlag(command);
    }

    void declareLooking() {
        CLI::App& status = add("status", "Show which batches the warehouse holds", statusCommand);
        addSelectionFlags(status);
        addScanFlag(status);
        status.add_flag("--fail-on-missing", m_options.failOnMissing,
                        "Exit with 1 if a batch that has ended is missing");

        add("parse", "Read the project and report its problems", parseCommand);
        addSelectionFlags(
            *add("ls", "List the project's nodes", listCommand, {"text", "json", "selector", "name", "path"})
                 .alias("list"));

        CLI::App& compile = add("compile", "Write the compiled SQL under target/compiled", compileCommand);
        addSelectionFlags(compile);
        addRangeFlags(compile);
        addFullRefreshFlag(compile);

        add("debug", "Check the project, the profile, the driver and the connection", debugCommand)
            .add_flag("--connection", m_options.connectionOnly, "Check only the connection");
    }

    void declareHistory() {
        CLI::App& command =
            add("history", "List runs, or show one with its batches and statements", historyCommand);
        CLI::Option* run = command.add_option("RUN", m_options.run, "A run's id, or 'last'")->type_name("");
        command.add_option("--search", m_options.search, "Only runs that mention this")
            ->type_name("TEXT")
            ->excludes(run);
        command.add_option("--limit", m_options.limit, "How many runs to list; 20 by default")
            ->check(CLI::Range(1, 1'000'000).description(""))
            ->type_name("N");
        command.add_option("--prune", m_options.pruneDays, "Delete the logs of runs older than this")
            ->check(CLI::Range(0, 100'000).description(""))
            ->type_name("DAYS")
            ->excludes(run);
    }

    CLI::App& m_program;
    Options& m_options;
};

} // namespace

std::variant<Options, Exit> parseOptions(int argc, char** argv) {
    Options options;
    CLI::App program("Builds dbt models, and finds and fills the batches that a warehouse lacks.",
                     "daybook-cli");
    program.set_version_flag("--version", "Daybook " DAYBOOK_VERSION);
    program.require_subcommand(0, 1);
    program.get_formatter()->column_width(36);
    Grammar grammar(program, options);
    grammar.declare();
    try {
        program.parse(argc, argv);
    } catch (const CLI::Success& request) {
        program.exit(request);
        return Exit::Success;
    } catch (const CLI::ParseError& error) {
        if (program.get_subcommands().empty() && program.remaining_size() > 0 &&
            !program.remaining()[0].starts_with('-')) {
            report({.message = "'" + program.remaining()[0] + "' is not a command",
                    .hint = "See daybook-cli --help. For deps, snapshot and docs, use dbt."});
            return Exit::NotStarted;
        }
        const std::string command =
            program.get_subcommands().empty() ? "" : program.get_subcommands()[0]->get_name() + " ";
        report({.message = error.what(), .hint = "See daybook-cli " + command + "--help."});
        return Exit::NotStarted;
    }
    if (!options.handler) {
        printError(program.help());
        return Exit::NotStarted;
    }
    options.request.fullRefresh = options.load.fullRefresh;
    options.request.threads = options.load.threads;
    options.request.preview = options.dryRun;
    options.request.selection.withEmptyFiles = options.handler == listCommand;
    return options;
}

} // namespace daybook::cli
