#include "ui/preview/asking_view.h"

#include "ui/preview/batch_picker.h"
#include "ui/theme/banner.h"
#include "ui/theme/empty_state.h"

namespace daybook {

AskingView::AskingView(Preview& preview, Prompt prompt, QWidget* content, bool offersFirstBuild)
    : m_preview(preview), m_prompt(std::move(prompt)), m_pages(new QStackedWidget), m_empty(new EmptyState),
      m_content(content), m_stale(new Banner), m_summary(makeLabel({}, theme::Font::Caption)) {
    QVBoxLayout* column = flushColumn(this);
    m_bar = addBar(column);
    m_bar->addWidget(new BatchPicker(preview, offersFirstBuild));
    m_summary->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_bar->addWidget(m_summary, 1);
    addTool("refresh", tr("Ask again"), [this] { fetch(); });
    m_pages->addWidget(m_empty);
    m_pages->addWidget(content);
    column->addWidget(m_pages, 1);
    column->addWidget(m_stale);

    const Bridge* bridge = &preview.bridge();
    connect(bridge, &Bridge::currentModelChanged, this, &AskingView::reset);
    connect(bridge, &Bridge::warehouseChanged, this, &AskingView::reset);
    connect(&preview, &Preview::choiceChanged, this, &AskingView::reset);
    connect(bridge, &Bridge::workspaceChanged, this, &AskingView::noteEdit);
    showPrompt();
}

void AskingView::addTool(const QString& icon, const QString& tip, std::function<void()> act) {
    QToolButton* button = makeIconButton(icon, tip);
    button->setEnabled(false);
    m_bar->addWidget(button);
    m_tools.push_back(button);
    connect(button, &QToolButton::clicked, this, std::move(act));
}

void AskingView::fetch() {
    const Bridge& bridge = m_preview.bridge();
    if (bridge.loadError())
        return showFailure(*bridge.loadError());
    if (!bridge.currentIndex())
        return;
    m_asked = bridge.workspace()->manifest;
    m_stale->hide();
    m_empty->present("clock", tr("Asking the warehouse…"), {},
                     {tr("Cancel"), [this] { AskingView::reset(); }});
    showPage(m_empty);
    start(*bridge.workspace(), *bridge.currentIndex());
}

void AskingView::reset() {
    m_worker.cancel();
    m_asked.reset();
    m_stale->hide();
    showPrompt();
}

void AskingView::noteEdit() {
    const Workspace* workspace = m_preview.bridge().workspace();
    if (!workspace || !m_asked)
        AskingView::reset();
    else if (workspace->manifest->files != m_asked->files || workspace->manifest->setup != m_asked->setup)
        m_stale->present(theme::Tone::Neutral, tr("The project has changed since this was asked."),
                         {{tr("Ask again"), [this] { fetch(); }}});
}

void AskingView::showPrompt() {
    if (m_preview.bridge().currentNode())
        m_empty->present(m_prompt.icon, m_prompt.title, m_prompt.body,
                         {m_prompt.action, [this] { fetch(); }});
    else
        m_empty->present(m_prompt.icon, tr("No model to preview"), tr("Choose one in the list."));
    showPage(m_empty);
}

void AskingView::showAnswer(const QString& summary) {
    showPage(m_content);
    m_summary->setText(summary);
}

void AskingView::showFailure(const Diagnostic& error) {
    m_empty->present("error", tr("That did not work"), explain(error), {tr("Try again"), [this] { fetch(); }},
                     theme::Tone::Danger);
    showPage(m_empty);
}

void AskingView::showPage(QWidget* page) {
    m_pages->setCurrentWidget(page);
    m_summary->clear();
    for (QWidget* tool : m_tools)
        tool->setEnabled(page == m_content);
}

} // namespace daybook
