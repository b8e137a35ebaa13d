#include "ui/theme/widgets.h"

#include <QDialog>
#include <QPainter>
#include <QScreen>

namespace daybook {
namespace {

QFont chipFont() {
    QFont font = theme::font(theme::Font::Section);
    font.setWeight(QFont::Medium);
    return font;
}

QString toneIcon(theme::Tone tone) {
    switch (tone) {
    case theme::Tone::Success: return "success";
    case theme::Tone::Warning: return "warning";
    case theme::Tone::Danger: return "error";
    default: return "info";
    }
}

} // namespace

EmptyState::EmptyState(QWidget* parent)
    : QWidget(parent), m_icon(new QToolButton), m_title(makeLabel({}, theme::Font::Strong)),
      m_body(makeParagraph()), m_button(makeButton({})) {
    setRole(this, "surface");
    m_icon->setIconSize({24, 24});
    m_icon->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_icon->setFocusPolicy(Qt::NoFocus);
    m_title->setAlignment(Qt::AlignCenter);
    m_title->setWordWrap(true);
    m_body->setAlignment(Qt::AlignCenter);
    m_button->hide();
    auto* middle = new QWidget;
    middle->setMaximumWidth(420);
    QVBoxLayout* column = flushColumn(middle);
    column->setSpacing(4);
    column->addStretch();
    column->addWidget(m_icon, 0, Qt::AlignHCenter);
    column->addWidget(m_title);
    column->addWidget(m_body);
    column->addSpacing(theme::gap);
    column->addWidget(m_button, 0, Qt::AlignHCenter);
    column->addStretch();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(2 * theme::margin, 0, 2 * theme::margin, 0);
    row->addWidget(middle);
    connect(m_button, &QPushButton::clicked, this, [this] {
        const auto act = m_act; // It may present something else.
        act();
    });
}

void EmptyState::present(const QString& icon, const QString& title, const QString& body, Remedy remedy,
                         theme::Tone tone) {
    m_icon->setIcon(theme::icon(icon, tone));
    m_title->setText(title);
    m_body->setText(body);
    m_body->setVisible(!body.isEmpty());
    m_button->setText(plainCaption(remedy.text));
    m_button->setVisible(bool(remedy.act));
    m_act = std::move(remedy.act);
}

Chip::Chip(const QString& text, theme::Tone tone, QWidget* parent) : QAbstractButton(parent), m_tone(tone) {
    setText(text);
    setFocusPolicy(Qt::NoFocus);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

void Chip::present(const QString& text, theme::Tone tone) {
    m_tone = tone;
    setText(text);
    update();
}

void Chip::makeClickable() {
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
}

QSize Chip::sizeHint() const {
    return sizeFor(text());
}

QSize Chip::sizeFor(const QString& text) {
    return {QFontMetrics(chipFont()).horizontalAdvance(text) + 14, 19};
}

void Chip::paint(QPainter& painter, const QRect& rect, const QString& text, theme::Tone tone) {
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::toneWash(tone));
    painter.drawRoundedRect(rect, 5, 5);
    painter.setFont(chipFont());
    painter.setPen(theme::toneColor(tone));
    painter.drawText(rect, Qt::AlignCenter, text);
    painter.restore();
}

void Chip::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    paint(painter, rect(), text(), m_tone);
    if (hasFocus()) {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(theme::colors().accent);
        painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    }
}

Banner::Banner(QWidget* parent)
    : QWidget(parent), m_text(makeWrapped({}, theme::Font::Caption)),
      m_parts(new QBoxLayout(QBoxLayout::LeftToRight, this)), m_buttons(new QHBoxLayout) {
    setRole(m_text, "");
    m_text->setMinimumHeight(18);
    m_parts->setContentsMargins(theme::margin + 24, 7, theme::margin, 7);
    m_parts->addWidget(m_text, 1);
    m_parts->addLayout(m_buttons);
    m_buttons->setSpacing(theme::margin + 4);
    m_buttons->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    hide();
}

void Banner::present(theme::Tone tone, const QString& text, const std::vector<Remedy>& remedies) {
    m_tone = tone;
    m_text->setText(text);
    clearLayout(m_buttons);
    for (const Remedy& remedy : remedies) {
        m_buttons->addWidget(makeLink(remedy.text, remedy.act));
        m_buttons->itemAt(m_buttons->count() - 1)->widget()->show();
    }
    arrange();
    show();
    update();
}

void Banner::arrange() {
    const int buttons = m_buttons->sizeHint().width();
    const bool beside =
        buttons * 4 < width() || buttons + m_text->fontMetrics().horizontalAdvance(text()) + 64 < width();
    m_parts->setDirection(beside ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    m_parts->setSpacing(beside ? theme::margin : 3);
}

void Banner::resizeEvent(QResizeEvent*) {
    arrange();
}

void Banner::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), theme::toneWash(m_tone));
    theme::icon(toneIcon(m_tone), m_tone).paint(&painter, {theme::margin, 8, 16, 16});
}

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

void clearLayout(QLayout* layout) {
    while (QLayoutItem* item = layout->takeAt(0)) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
        delete item;
    }
}

void keepOnScreen(QWidget* dialog) {
    const QRect room = dialog->screen()->availableGeometry();
    if (const int below = dialog->frameGeometry().bottom() - room.bottom(); dialog->isVisible() && below > 0)
        dialog->move(dialog->x(), std::max(dialog->y() - below, room.top()));
}

int ask(QWidget* parent, const QString& title, const QString& body, const QStringList& choices) {
    QDialog dialog(parent);
    dialog.setObjectName("question");
    dialog.setWindowTitle(QDialog::tr("Daybook"));
    auto* column = new QVBoxLayout(&dialog);
    column->setContentsMargins(24, 22, 24, 20);
    column->setSizeConstraint(QLayout::SetFixedSize);
    QLabel* heading = makeLabel(title, theme::Font::Heading);
    heading->setWordWrap(true);
    heading->setFixedWidth(420);
    column->addWidget(heading);
    column->addWidget(makeParagraph(body));
    column->addSpacing(theme::margin);
    auto* row = new QHBoxLayout;
    column->addLayout(row);
    row->addStretch();
    int answer = -1;
    QStringList captions = choices;
    captions.prepend(choices.isEmpty() ? QDialog::tr("Close") : QDialog::tr("Cancel"));
    for (int i = 0; i < captions.size(); ++i) {
        const bool last = i == captions.size() - 1;
        QPushButton* button = makeButton(plainCaption(captions[i]), last ? "primary" : "");
        row->addWidget(button);
        button->setAutoDefault(true);
        if (last)
            button->setFocus();
        QObject::connect(button, &QPushButton::clicked, &dialog, [&, i] {
            answer = i - 1;
            dialog.accept();
        });
    }
    dialog.exec();
    return answer;
}

} // namespace daybook
