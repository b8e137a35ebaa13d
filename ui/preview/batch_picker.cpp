#include "ui/preview/batch_picker.h"

#include "ui/theme/node_look.h"
#include "ui/theme/segments.h"

namespace daybook {

BatchPicker::BatchPicker(Preview& preview, bool offersFirstBuild)
    : m_preview(preview), m_offersFirstBuild(offersFirstBuild), m_stepper(new QWidget), m_id(new QLineEdit),
      m_build(new Segments({tr("Incremental"), tr("First build")})),
      m_kind(makeLabel({}, theme::Font::Caption)) {
    QToolButton* earlier = makeIconButton("chevron-left", tr("Earlier batch"));
    QToolButton* later = makeIconButton("chevron-right", tr("Later batch"));
    m_id->setObjectName("batch");
    m_id->setAccessibleName(tr("Batch to preview"));
    m_id->setFont(theme::font(theme::Font::SmallCode));
    m_id->setAlignment(Qt::AlignCenter);
    m_kind->setIndent(4);
    auto* stepper = new QHBoxLayout(m_stepper);
    stepper->setContentsMargins({});
    stepper->setSpacing(2);
    stepper->addWidget(earlier);
    stepper->addWidget(m_id);
    stepper->addWidget(later);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_stepper);
    row->addWidget(m_build);
    row->addWidget(m_kind);

    connect(earlier, &QToolButton::clicked, this, [this] { step(-1); });
    connect(later, &QToolButton::clicked, this, [this] { step(1); });
    connect(m_id, &QLineEdit::editingFinished, this, &BatchPicker::takeTyped);
    connect(m_build, &Segments::chosen, this, [this](int index) { m_preview.setIncremental(index == 0); });
    connect(&preview, &Preview::changed, this, &BatchPicker::refresh);
    refresh();
}

std::optional<Batch> BatchPicker::batch() const {
    const Node* node = m_preview.bridge().currentNode();
    return node ? design::previewedBatch(*m_preview.bridge().workspace(), *node, m_preview.choice())
                : std::nullopt;
}

void BatchPicker::step(int by) {
    if (const auto shown = batch())
        m_preview.bridge().setChosenBatch(*shown + by);
}

void BatchPicker::takeTyped() {
    if (!batch() || !m_id->isModified())
        return;
    Bridge& bridge = m_preview.bridge();
    const auto typed =
        bridge.currentNode()->config.batching->timeline.parseId(m_id->text().trimmed().toStdString());
    m_id->setModified(false);
    if (typed)
        bridge.setChosenBatch(typed->first);
    else
        bridge.announce(explain(typed.error()));
    refresh();
}

void BatchPicker::refresh() {
    const Node* node = m_preview.bridge().currentNode();
    // Half-typed text may hide the configs, and the controls should not flicker with it.
    if (node && !node->configKnown && m_preview.good())
        return;
    const auto shown = batch();
    const bool incremental = node && m_offersFirstBuild && node->config.materialized == "incremental";
    m_stepper->setVisible(shown.has_value());
    m_build->setVisible(incremental);
    m_build->setCurrent(m_preview.choice().incremental ? 0 : 1);
    m_kind->setVisible(!shown && !incremental);
    m_kind->setText(node ? kindText(*node) : QString());
    if (shown && !m_id->isModified()) {
        m_id->setText(toQt(node->config.batching->timeline.id(*shown)));
        m_id->setFixedWidth(m_id->fontMetrics().horizontalAdvance(m_id->text().leftJustified(10)) + 26);
    }
}

} // namespace daybook
