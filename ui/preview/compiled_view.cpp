#include "ui/preview/compiled_view.h"

#include "base/lines.h"
#include "ui/backfill/remedies.h"
#include "ui/preview/batch_picker.h"
#include "ui/theme/banner.h"
#include "ui/theme/chip.h"
#include "ui/theme/empty_state.h"
#include "ui/theme/node_look.h"

#include <QClipboard>
#include <QGuiApplication>

#include <algorithm>
#include <utility>

namespace daybook {

CompiledView::CompiledView(Preview& preview)
    : m_preview(preview), m_bridge(preview.bridge()), m_status(new Banner), m_advice{new Banner, new Banner},
      m_pages(new QStackedWidget), m_empty(new EmptyState), m_sql(new SqlView), m_inputs(new QScrollArea) {
    m_sql->setObjectName("compiled");
    m_status->setObjectName("previewStatus");
    m_inputs->setObjectName("inputs");
    m_inputs->setAccessibleName(tr("Inputs"));
    m_inputs->setWidget(new QWidget);
    m_inputs->setWidgetResizable(true);
    m_inputs->setFixedHeight(34);
    m_inputs->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setRole(m_inputs->widget(), "footer");
    auto* chips = new QHBoxLayout(m_inputs->widget());
    chips->setContentsMargins(theme::margin - 2, 1, theme::gap, 0);
    chips->setSpacing(4);
    chips->setAlignment(Qt::AlignLeft);
    QVBoxLayout* column = flushColumn(this);
    QHBoxLayout* bar = addBar(column);
    bar->addWidget(new BatchPicker(preview, true));
    bar->addStretch();
    QToolButton* copy = makeIconButton("copy", tr("Copy the SQL"));
    bar->addWidget(copy);
    m_pages->addWidget(m_empty);
    m_pages->addWidget(m_sql);
    column->addWidget(m_pages, 1);
    // Below the SQL, so that it does not jump as they come and go.
    column->addWidget(m_status);
    for (Banner* banner : m_advice)
        column->addWidget(banner);
    column->addWidget(m_inputs);

    connect(copy, &QToolButton::clicked, this, [this] {
        QGuiApplication::clipboard()->setText(m_sql->text());
        m_bridge.announce(tr("The SQL is on the clipboard."));
    });
    connect(&preview, &Preview::changed, copy,
            [this, copy] { copy->setEnabled(m_preview.good().has_value()); });
    connect(&preview, &Preview::changed, this, &CompiledView::refresh);
    connect(m_sql, &SqlView::clickedAt, this, &CompiledView::jumpToSource);
    refresh();
}

void CompiledView::refresh() {
    showAdvice();
    const auto& good = m_preview.good();
    if (!good)
        return showNothing();
    m_pages->setCurrentWidget(m_sql);
    showStatus();
    showInputs(*good);
    showSql(*good);
}

void CompiledView::showNothing() {
    m_pages->setCurrentWidget(m_empty);
    m_status->hide();
    m_inputs->hide();
    const Node* node = m_bridge.currentNode();
    if (const auto& error = m_preview.error()) {
        m_empty->present("error", tr("This does not compile"), explain(*error), wayTo(m_bridge, *error),
                         theme::Tone::Danger);
    } else if (node && !design::hasSql(*node)) {
        m_empty->present(iconOf(*node), tr("A %1 has no SQL").arg(kindText(*node)), {},
                         {tr("See its rows"), [this] { m_bridge.requestPanel(Panel::Rows); }});
    } else {
        m_empty->present("code", tr("No model to preview"),
                         tr("Choose one in the list. Its SQL shows here as you type."));
    }
}

void CompiledView::showStatus() {
    const Compiled& compiled = m_preview.good()->compiled;
    if (const auto& error = m_preview.error()) {
        m_status->present(theme::Tone::Danger, explain(*error), {wayTo(m_bridge, *error)});
    } else if (m_preview.resolving()) {
        m_status->present(theme::Tone::Neutral, tr("Asking the warehouse…"));
    } else if (compiled.needsWrite) {
        m_status->present(theme::Tone::Accent,
                          tr("This template writes to the warehouse, so its SQL is only settled in a run."));
    } else if (compiled.needsWarehouse) {
        m_status->present(theme::Tone::Accent,
                          tr("This template queries the warehouse, so this is only a forecast."),
                          {{tr("Resolve"), [this] { m_preview.resolve(); }}});
    } else {
        m_status->hide();
    }
}

void CompiledView::showSql(const Preview::Good& good) {
    const std::string& sql = good.compiled.sql;
    const std::string masked = maskSecrets(sql);
    m_blankBytes = lineStart(masked, masked.find_first_not_of(" \t\r\n"));
    m_sql->setFlavour(good.manifest->dialect->flavour());
    m_sql->setDimmed(m_preview.error().has_value());
    m_sql->changeTo(std::string_view(masked).substr(m_blankBytes));
    m_sql->clearMarks(CodeView::Highlight);
    m_sql->clearMarks(CodeView::Input);
    const auto shownAt = [&](std::size_t offset) {
        return (masked == sql ? offset : maskSecrets(sql.substr(0, offset)).size()) - m_blankBytes;
    };
    for (const InputUse& use : good.compiled.inputs) {
        const TextRange range = use.where.length > 0 ? use.where : use.text;
        m_sql->mark(use.where.length > 0 ? CodeView::Highlight : CodeView::Input, shownAt(range.offset),
                    range.length);
    }
    const auto filter =
        std::ranges::find_if(good.compiled.inputs, [](const InputUse& use) { return use.where.length > 0; });
    const std::string subject =
        good.manifest->node(good.node).id + std::to_string(m_bridge.chosenBatch().value_or(0));
    if (std::exchange(m_shownNode, subject) == subject)
        return;
    m_sql->setFirstVisibleLine(0);
    if (filter != good.compiled.inputs.end() && m_bridge.chosenBatch())
        m_sql->SendScintilla(QsciScintilla::SCI_SCROLLRANGE,
                             shownAt(filter->where.offset) + filter->where.length,
                             static_cast<long>(shownAt(filter->where.offset)));
}

void CompiledView::showInputs(const Preview::Good& good) {
    QStringList captions;
    std::vector<InputUse> uses;
    for (const InputUse& use : good.compiled.inputs) {
        const Node& input = good.manifest->node(use.node);
        const QString caption =
            use.filtered ? tr("%1: filtered on %2").arg(toQt(input.name), toQt(input.config.eventTime))
                         : tr("%1: read whole").arg(toQt(input.name));
        if (good.manifest->node(good.node).isMicrobatch() && !captions.contains(caption)) {
            captions << caption;
            uses.push_back(use);
        }
    }
    m_inputs->setVisible(!captions.isEmpty());
    if (std::exchange(m_inputCaptions, captions) == captions)
        return;
    QLayout* chips = m_inputs->widget()->layout();
    clearLayout(chips);
    for (std::size_t i = 0; i < uses.size(); ++i) {
        auto* chip = new Chip(captions[i], uses[i].filtered ? theme::Tone::Warning : theme::Tone::Neutral);
        chip->makeClickable();
        chips->addWidget(chip);
        connect(chip, &Chip::clicked, this,
                [this, id = good.manifest->node(uses[i].node).id] { m_bridge.requestModel(id); });
    }
}

void CompiledView::showAdvice() {
    for (std::size_t i = 0; i < m_advice.size(); ++i) {
        if (i >= m_preview.advice().size()) {
            m_advice[i]->hide();
            continue;
        }
        const design::Advice& advice = m_preview.advice()[i];
        std::vector<Remedy> remedies;
        remedies.reserve(advice.fixes.size());
        for (const design::Fix& fix : advice.fixes)
            remedies.push_back({toQt(fix.title), [this, edit = fix.edit] { m_bridge.requestEdit(edit); }});
        m_advice[i]->present(theme::Tone::Warning, explain(advice.finding), remedies);
    }
}

void CompiledView::jumpToSource(int position) {
    const Preview::Good& good = *m_preview.good();
    const std::size_t line = m_sql->lineOf(position) + spanAt(good.compiled.sql, m_blankBytes).line - 1;
    if (line < good.compiled.sourceLines.size() && good.compiled.sourceLines[line] > 0)
        m_bridge.requestFile(std::string(good.manifest->node(good.node).file),
                             {good.compiled.sourceLines[line], 1});
}

} // namespace daybook
