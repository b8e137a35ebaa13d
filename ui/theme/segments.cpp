#include "ui/theme/segments.h"

#include "ui/theme/controls.h"

namespace daybook {

Segments::Segments(const QStringList& choices, QWidget* parent) : QWidget(parent) {
    setRole(this, "segments");
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(2, 2, 2, 2);
    row->setSpacing(0);
    for (const QString& choice : choices) {
        QPushButton* segment = makeButton(choice, "segment");
        segment->setFont(theme::font(theme::Font::Caption));
        segment->setCheckable(true);
        m_group.addButton(segment, row->count());
        row->addWidget(segment);
    }
    setCurrent(0);
    connect(&m_group, &QButtonGroup::idClicked, this, &Segments::chosen);
}

} // namespace daybook
