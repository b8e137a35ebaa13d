#include "ui/config/setting_row.h"

#include "ui/bridge/strings.h"
#include "ui/theme/chip.h"

#include "design/file_kind.h"
#include <QAbstractItemView>
#include <QFileInfo>

namespace daybook {

SettingRow::SettingRow(const design::SettingField& field) : m_state{&field}, m_origin(new Chip) {
    QLabel* name = makeLabel(toQt(field.name()), theme::Font::SmallCode);
    name->setFixedWidth(160);
    QWidget* control = makeControl();
    control->setObjectName(toQt(field.name()));
    control->setAccessibleName(toQt(field.name()));
    control->setAccessibleDescription(toQt(field.help));
    control->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    control->setMinimumWidth(90);
    setFocusProxy(control);
    setToolTip(plainTip(toQt(field.help)));
    m_origin->setObjectName(toQt(field.name()) + "Origin");
    m_origin->makeClickable();
    auto* originCell = new QWidget;
    originCell->setFixedWidth(136);
    flushColumn(originCell)->addWidget(m_origin);
    setFixedHeight(31);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(theme::gap);
    row->addWidget(name);
    row->addWidget(control, 1);
    row->addWidget(originCell);
    connect(m_origin, &Chip::clicked, this, &SettingRow::originClicked);
    if (QLineEdit* line = typedIn()) {
        line->setPlaceholderText(toQt(field.fallback));
        connect(line, &QLineEdit::editingFinished, this, [this, line] {
            if (line->isModified()) {
                line->setModified(false);
                emit edited(line->text());
            }
        });
    }
}

QWidget* SettingRow::makeControl() {
    using Kind = design::SettingField::Kind;
    const design::SettingField& field = *m_state.field;
    if (field.kind == Kind::Flag) {
        m_check = new QCheckBox;
        connect(m_check, &QCheckBox::clicked, this, [this](bool on) { emit edited(on ? "true" : "false"); });
        return m_check;
    }
    if (field.kind != Kind::Column && field.kind != Kind::Var && field.choices.empty())
        return m_line = new QLineEdit;
    m_box = makeComboBox();
    m_box->setEditable(field.kind != Kind::Choice);
    m_box->setInsertPolicy(QComboBox::NoInsert);
    if (m_box->isEditable())
        m_box->setCompleter(nullptr);
    connect(m_box, &QComboBox::activated, this,
            [this](int index) { emit edited(m_box->itemData(index).toString()); });
    return m_box;
}

QLineEdit* SettingRow::typedIn() const {
    return m_box ? m_box->lineEdit() : m_line;
}

void SettingRow::present(const design::SettingState& state, const QStringList& choices) {
    m_state = state;
    presentOrigin();
    const QString text = toQt(maskSecrets(state.text));
    if ((typedIn() && typedIn()->isModified()) || (m_box && m_box->view()->isVisible()))
        return;
    if (m_check) {
        m_check->setChecked((text.isEmpty() ? toQt(state.field->fallback) : text) == "true");
        m_check->setEnabled(!state.computed);
    } else if (m_box) {
        presentChoices(text, choices);
        m_box->setEnabled(!state.computed);
    } else {
        if (m_line->text() != text) {
            m_line->setText(text);
            m_line->setCursorPosition(0);
        }
        m_line->setEnabled(!state.computed);
    }
}

void SettingRow::presentChoices(const QString& text, QStringList choices) {
    if (!text.isEmpty() && !choices.contains(text))
        choices << text;
    m_box->clear();
    if (const QString fallback = toQt(m_state.field->fallback); !m_box->isEditable())
        m_box->addItem(fallback.isEmpty() ? tr("not set") : tr("default (%1)").arg(fallback), QString());
    for (const QString& choice : choices)
        m_box->addItem(choice, choice);
    m_box->setCurrentIndex(m_box->findData(text));
}

void SettingRow::presentOrigin() {
    m_origin->setVisible(!m_state.file.empty());
    const QString file = toQt(m_state.file);
    const QString name =
        design::kindOfFile(m_state.file) == design::FileKind::Sql ? "config()" : QFileInfo(file).fileName();
    const QString place =
        QFontMetrics(theme::font(theme::Font::Section)).elidedText(name, Qt::ElideMiddle, 120);
    m_origin->present(m_state.computed ? tr("computed") : place,
                      m_state.computed ? theme::Tone::Accent : theme::Tone::Neutral);
    const QString tip =
        m_state.computed ? tr("Computed at line %2 of %1. Change it there.") : tr("Set at line %2 of %1.");
    m_origin->setToolTip(plainTip(tip.arg(file, QString::number(m_state.span.line))));
}

} // namespace daybook
