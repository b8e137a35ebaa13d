#include "ui/problems/problems_panel.h"

#include "base/containers.h"
#include "base/text.h"
#include "design/node_requests.h"
#include "ui/theme/empty_state.h"

#include <algorithm>

namespace daybook {
namespace {

ListItem itemOfProblem(const Diagnostic& problem) {
    const bool error = problem.severity == Severity::Error;
    const QString line = problem.span.line > 0 ? QString(":%1").arg(problem.span.line) : QString();
    return {error ? "error" : "warning", toQt(maskSecrets(problem.message)), toQt(maskSecrets(problem.hint)),
            toQt(problem.file) + line, error ? theme::Tone::Danger : theme::Tone::Warning};
}

} // namespace

ProblemsPanel::ProblemsPanel(Preview& preview)
    : m_preview(preview), m_bridge(preview.bridge()), m_list(new ItemList), m_empty(new EmptyState) {
    m_list->setObjectName("problems");
    m_list->setAccessibleName(tr("Problems"));
    m_list->hide();
    m_empty->present("success", tr("No problems"),
                     tr("Errors show here as you type. A check also compiles the models that are not open."),
                     {tr("Check the project"), [this] { check(); }}, theme::Tone::Success);
    QVBoxLayout* column = flushColumn(this);
    column->addWidget(m_list);
    column->addWidget(m_empty);
    connect(&preview, &Preview::changed, this, &ProblemsPanel::gather);
    connect(&m_bridge, &Bridge::projectChanged, this, [this] {
        if (!m_checked.empty())
            startCheck(false);
    });
    connect(m_list, &ItemList::picked, this, [this](int row) {
        const Diagnostic problem = m_problems[row];
        if (!problem.file.empty())
            m_bridge.requestFile(problem.file, problem.span);
    });
}

void ProblemsPanel::check() {
    m_bridge.announce(tr("Checking…"));
    startCheck(true);
}

void ProblemsPanel::startCheck(bool announce) {
    if (!m_bridge.workspace()) {
        m_checker.cancel();
        m_checked.clear();
        return gather();
    }
    m_checker.start(
        [workspace = *m_bridge.workspace()](std::stop_token stop) {
            return design::checkProject(workspace, stop);
        },
        [this, announce](std::vector<Diagnostic> found) {
            m_checked = std::move(found);
            gather();
            if (!announce)
                return;
            m_bridge.announce(
                m_problems.empty()
                    ? tr("Everything compiles.")
                    : tr("The check found %1.").arg(toQt(counted(std::ssize(m_problems), "problem"))));
            if (!m_problems.empty())
                m_bridge.requestPanel(Panel::Problems);
        });
}

void ProblemsPanel::gather() {
    std::vector<Diagnostic> all;
    if (m_preview.error())
        all.push_back(*m_preview.error());
    for (const design::Advice& advice : m_preview.advice())
        all.push_back(advice.finding);
    if (const Workspace* workspace = m_bridge.workspace())
        append(all, workspace->manifest->problems);
    const Node* previewed = m_bridge.currentNode();
    std::ranges::copy_if(m_checked, std::back_inserter(all), [&](const Diagnostic& problem) {
        return !previewed || problem.file != previewed->file;
    });
    const auto place = [](const Diagnostic& d) {
        return std::tie(d.severity, d.file, d.span.line, d.span.column, d.message);
    };
    std::ranges::sort(all, {}, place);
    all.erase(std::ranges::unique(all, {}, place).begin(), all.end());
    if (all != m_problems) {
        m_problems = std::move(all);
        std::vector<ListItem> items;
        std::ranges::transform(m_problems, std::back_inserter(items), itemOfProblem);
        m_list->setItems(std::move(items));
        m_list->setVisible(!m_problems.empty());
        m_empty->setVisible(m_problems.empty());
    }
    emit changed();
}

} // namespace daybook
