#include "design/preview.h"
#include "harness/bench.h"
#include "harness/wide_project.h"
#include "ui/editor/sql_view.h"
#include "ui/lineage/lineage_view.h"
#include "ui/shell/main_window.h"

#include <QElapsedTimer>
#include <QEventLoop>
#include <QSettings>
#include <QTest>
#include <fmt/format.h>

namespace daybook::bench {
namespace {

using test::must;

constexpr int editsPerMeasure = 21;

/// The wide project, and a microbatch model `edited` on top of it.
struct EditedProject {
    explicit EditedProject(const Options& options) {
        const std::int64_t models = options.scaled(2000);
        writeWideProject(project, models);
        project.write("models/dated.yml",
                      "models:\n  - name: dated\n    config:\n      event_time: sold_at\n");
        project.model("dated", fmt::format("select * from {{{{ ref('m{}') }}}}\n", models - 1));
        project.model(
            "edited",
            "{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='sold_at',\n"
            "          begin='2024-10-01', batch_size='day') }}\n"
            "select {{ money('amount') }} as amount, sold_at from {{ ref('dated') }}\n");
    }

    test::TestWarehouse warehouse{test::Engine::Sqlite};
    test::TestProject project{warehouse};
};

/// The median time from new text in a file, where `word` has become another, to a preview that shows it.
double secondsToPreview(const test::TestProject& project, const std::string& file, const std::string& word) {
    Workspace workspace = project.open();
    LoadOptions options = workspace.manifest->options;
    options.onlyBuffersChanged = true;
    const std::string saved = project.folder().read(file);
    std::vector<double> times;
    for (int edit = 0; edit < editsPerMeasure; ++edit) {
        const std::string typed = fmt::format("{}_{}", word, edit);
        options.buffers[file] = std::string(saved).replace(saved.find(word), word.size(), typed);
        times.push_back(secondsOf([&] {
            workspace = must(openWorkspace(options, workspace.fixedNow, &workspace));
            const NodeIndex model = workspace.manifest->find("model.shop.edited").value();
            if (must(design::previewSql(workspace, model)).sql.find(typed) == std::string::npos)
                throw std::runtime_error("the preview does not show the edit to " + file);
        }));
    }
    return median(times);
}

/// Runs the event loop, and keeps the longest time for which it could not turn.
class StallWatch {
public:
    /// Does `act` from within the loop, and gives the time until `done` holds.
    double secondsUntil(const std::function<void()>& act, const std::function<bool()>& done) {
        QEventLoop loop;
        QElapsedTimer whole;
        QElapsedTimer turn;
        QTimer tick;
        tick.setTimerType(Qt::PreciseTimer);
        QObject::connect(&tick, &QTimer::timeout, [&] {
            m_longest = std::max(m_longest, turn.nsecsElapsed() / 1e9);
            if (done() || whole.hasExpired(120'000))
                loop.exit(done() ? 0 : 1);
            turn.start();
        });
        whole.start();
        turn.start();
        tick.start(1);
        act();
        if (loop.exec() != 0)
            throw std::runtime_error("the window never showed what was asked of it");
        return whole.nsecsElapsed() / 1e9;
    }

    double takeLongest() { return std::exchange(m_longest, 0); }

private:
    double m_longest = 0;
};

std::vector<Measure> measureWindow(const test::TestProject& project) {
    const test::Scratch home;
    qputenv("XDG_DATA_HOME", home.path().string().c_str());
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, pathText(home.path()));
    theme::apply(theme::Mode::Light);
    MainWindow window;
    window.showNormal();
    window.resize(1366, 768);
    Parts& parts = window.parts();
    auto* shown = window.findChild<SqlView*>("compiled");
    const auto* lineage = window.findChild<LineageView*>();
    StallWatch watch;
    if (!QTest::qWaitForWindowExposed(&window))
        throw std::runtime_error("the window was not shown");
    const double opening = watch.secondsUntil(
        [&] {
            parts.projects.open(
                {.projectDir = project.folder().path(), .profilesDir = project.folder().path()});
        },
        [&] { return shown->text().contains("amount"); });
    const double openingStall = watch.takeLongest();

    watch.secondsUntil([&] { parts.bridge.requestPanel(Panel::Lineage); },
                       [&] { return !lineage->cards().empty(); });
    CodeEditor* code = parts.editors->current()->code();
    code->goTo({4, 1});
    QString typed;
    std::vector<double> times;
    for (const QChar key : QString("where amount > 1000 and amount < 90000")) {
        typed += key;
        times.push_back(watch.secondsUntil([&] { QTest::keyClicks(code, key); },
                                           [&] { return shown->text().contains("\n" + typed); }) +
                        secondsOf([&] { shown->viewport()->repaint(); }));
    }
    watch.secondsUntil([&] { parts.editors->save(parts.editors->editors()); },
                       [&] { return parts.bridge.options().buffers.empty() && !parts.bridge.loading(); });
    watch.secondsUntil([&] { parts.bridge.requestModel("model.shop.m0"); },
                       [&] { return shown->text().contains("CARD_0"); });
    return {{.name = "open the project in the window", .seconds = opening},
            {.name = "longest stall in opening it", .seconds = openingStall, .mostSeconds = 0.05},
            {.name = "a key to the preview on screen, median", .seconds = median(times), .mostSeconds = 0.1},
            {.name = "a key to the preview on screen, worst",
             .seconds = std::ranges::max(times),
             .mostSeconds = 0.1},
            {.name = "longest stall in typing, saving and browsing",
             .seconds = watch.takeLongest(),
             .mostSeconds = 0.05}};
}

const Workload
    designerPreview("preview", "The engine's new preview after an edit, among 2,000 models",
                    [](const Options& options) {
                        const EditedProject wide(options);
                        return std::vector<Measure>{
                            {.name = "edit a model",
                             .seconds = secondsToPreview(wide.project, "models/edited.sql", "as amount"),
                             .mostSeconds = 0.016},
                            {.name = "edit a macro that all call",
                             .seconds = secondsToPreview(wide.project, "macros/money.sql", "round"),
                             .mostSeconds = 0.1},
                            {.name = "edit a parent's YAML",
                             .seconds = secondsToPreview(wide.project, "models/dated.yml", "sold_at"),
                             .mostSeconds = 0.1}};
                    });

const Workload designerTyping("typing", "Typing in the window, among 2,000 models",
                              [](const Options& options) {
                                  return measureWindow(EditedProject(options).project);
                              });

} // namespace
} // namespace daybook::bench
