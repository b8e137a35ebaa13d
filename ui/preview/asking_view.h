#pragma once

#include "ui/preview/preview.h"
#include "ui/theme/banner.h"
#include "ui/theme/controls.h"
#include "ui/theme/empty_state.h"

#include <QStackedWidget>

namespace daybook {

/// A view of the current model that has to ask the warehouse. Typing only marks its answer as out of date.
class AskingView : public QWidget {
    Q_OBJECT
public:
    /// Asks now.
    void fetch();

protected:
    struct Prompt {
        QString icon;
        QString title;
        QString body;
        QString action;
    };

    AskingView(Preview& preview, Prompt prompt, QWidget* content, bool offersFirstBuild);

    /// Starts the worker on the current model, and ends in `showAnswer` or `showFailure`.
    virtual void start(const Workspace& workspace, NodeIndex node) = 0;
    /// The model, batch or warehouse is another, so the answer is gone.
    virtual void reset();

    void showAnswer(const QString& summary);
    void showFailure(const Diagnostic& error);
    /// A button for the answer, enabled while there is one.
    void addTool(const QString& icon, const QString& tip, std::function<void()> act);
    bool idle() const { return !m_worker.busy() && m_pages->currentWidget() == m_empty; }
    Preview& preview() const { return m_preview; }
    Worker& worker() { return m_worker; }

private:
    void showPrompt();
    void showPage(QWidget* page);
    void noteEdit();

    Preview& m_preview;
    Prompt m_prompt;
    QHBoxLayout* m_bar = nullptr;
    QStackedWidget* m_pages;
    EmptyState* m_empty;
    QWidget* m_content;
    Banner* m_stale;
    QLabel* m_summary;
    std::vector<QWidget*> m_tools;
    std::shared_ptr<const Manifest> m_asked;
    Worker m_worker;
};

} // namespace daybook
